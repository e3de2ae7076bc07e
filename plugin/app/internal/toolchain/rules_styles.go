package toolchain

import (
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// Styles returns the tool's rules for style sheets. The fields are documented where they are read.
func (t Toolchain) Styles() stylesheet.Hooks {
	switch t.Tool {
	case Vite:
		return stylesheet.Hooks{
			Rules: stylesheet.Rules{Imports: stylesheet.ImportsInlined, RootURLs: true, KeepsMissingURLs: true},
			Tools: preprocess.Hooks{PartialURLsFirst: true},
		}
	case VueCLI:
		return stylesheet.Hooks{
			Rules: stylesheet.Rules{Imports: stylesheet.ImportsSeparate},
			Tools: preprocess.Hooks{Autoprefixer: true},
		}
	case Webpack:
		return stylesheet.Hooks{Rules: stylesheet.Rules{Imports: stylesheet.ImportsSeparate}}
	}
	return stylesheet.Hooks{}
}
