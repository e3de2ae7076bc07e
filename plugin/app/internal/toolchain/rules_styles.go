package toolchain

import (
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// StyleRules are how a tool treats style sheets.
type StyleRules struct {
	// Sheets are its rules for @import, url() and the names of CSS modules.
	Sheets stylesheet.Rules
	// Tools are its rules for Sass and PostCSS.
	Tools preprocess.Hooks
	// PublicURLs says that the url() of a public file gets the public path.
	PublicURLs bool
}

// Styles returns the tool's rules for style sheets.
func (t Toolchain) Styles() StyleRules {
	switch t.Tool {
	case Vite:
		return StyleRules{
			Sheets:     stylesheet.Rules{Imports: stylesheet.ImportsInlined, RootURLs: true, KeepsMissingURLs: true, SingularModuleNames: true},
			Tools:      preprocess.Hooks{PartialURLsFirst: true, StylusURLsFromImporter: true, RootConfigOnly: true},
			PublicURLs: true,
		}
	case VueCLI:
		return StyleRules{
			Sheets: stylesheet.Rules{Imports: stylesheet.ImportsSeparate, RootURLs: !t.olderThan(5)},
			Tools:  preprocess.Hooks{Autoprefixer: true},
		}
	case Webpack:
		return StyleRules{Sheets: stylesheet.Rules{Imports: stylesheet.ImportsSeparate}}
	}
	return StyleRules{}
}
