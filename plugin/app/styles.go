package app

import (
	"net/url"
	"path"
	"strings"

	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// styleHooks returns the former tool's rules for style sheets, with what they need to know of the project.
func (p *project) styleHooks() stylesheet.Hooks {
	rules := p.toolchain.Styles()
	hooks := stylesheet.Hooks{Rules: rules.Sheets, Tools: rules.Tools}
	hooks.Tools.OutDir = p.path(p.settings.OutDir)
	if rules.PublicURLs {
		hooks.PublicURL = p.publicURLInStyles
	}
	return hooks
}

// publicURLInStyles returns the URL by which a built style sheet reaches a public file.
func (p *project) publicURLInStyles(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || p.publicFile(strings.TrimPrefix(parsed.Path, "/")) == "" {
		return "", false
	}
	if base := p.settings.PublicPath; base != "./" {
		return base + address[1:], true
	}
	depth := strings.Count(path.Join("/", p.settings.AssetsDir, "sheet.css"), "/") - 1
	return "./" + strings.Repeat("../", depth) + address[1:], true
}
