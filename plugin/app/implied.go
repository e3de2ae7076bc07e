package app

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/define"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// This file serves a project whose settings did not come from running its tool's config: the tool is not installed,
// or esvue.json was written by hand. It covers what would otherwise build without an error and break the page.

// knowsConfig reports whether the settings came from the tool's config. bundle init always writes "toolchain".
func (p *project) knowsConfig() bool {
	return p.file.Toolchain != nil
}

// tokensOf returns the tokens of a script in the project, which leaves out its comments.
func (p *project) tokensOf(name string) []string {
	code, _ := os.ReadFile(p.path(name)) // what cannot be read says nothing
	tokens, err := js.ScanModule(string(code), js.TS)
	if err != nil {
		return nil
	}
	texts := make([]string, len(tokens.List))
	for i := range texts {
		texts[i] = tokens.Text(i)
	}
	return texts
}

func (p *project) addImpliedSettings() {
	if p.knowsConfig() {
		return
	}
	s := &p.settings
	// Vue's webpack template copies static/ to dist/static.
	if p.pkg.Uses("copy-webpack-plugin") && s.PublicDir == "public" && s.PublicPrefix == "" && !paths.IsFolder(p.path("public")) && paths.IsFolder(p.path("static")) {
		s.PublicDir = "static"
		s.PublicPrefix = "static"
	}
	if s.Alias == nil || s.Alias["vue"] != "" || s.Alias["vue$"] != "" || !p.mayAskForCompiler(p.path(cmp.Or(p.firstFile("build/webpack.base.conf.js"), p.toolConfig())), map[string]bool{}) {
		return
	}
	s.Alias["vue$"] = "vue/dist/vue.esm.js"
	if p.vueMajor() >= 3 {
		s.Alias["vue$"] = "vue/dist/vue.esm-bundler.js"
	}
}

// mayAskForCompiler reports whether a config that is not run, or a file that it names, could select the build of Vue
// that compiles templates in the browser. That build is only larger. Without it, a template option renders nothing
// in production and Vue does not say why, so any doubt counts as a yes.
func (p *project) mayAskForCompiler(path string, seen map[string]bool) bool {
	if seen[path] || !paths.IsFile(path) {
		return false
	}
	seen[path] = true
	tokens := p.tokensOf(path)
	for i, token := range tokens {
		word := strings.Trim(token, "'\"`")
		isOff := i+2 < len(tokens) && tokens[i+2] == "false"
		if word == "runtimeCompiler" && !isOff || fullVueBuild.MatchString(word) {
			return true
		}
		for _, ending := range []string{"", ".js", ".ts", "/index.js"} {
			if paths.IsRelative(word) && !strings.Contains(word, "src/") && p.mayAskForCompiler(filepath.Join(filepath.Dir(path), word+ending), seen) {
				return true
			}
		}
	}
	return false
}

var fullVueBuild = regexp.MustCompile(`vue/dist/vue$|(^|/)vue(\.(esm|common|cjs|global|min)[\w.-]*|\.js)$`)

// warnOfMissingSettings names the packages whose absence fails no build,
// but leaves icons blank, components unstyled or names undefined.
func (p *project) warnOfMissingSettings() {
	const onDemand = `Without it the library's styles are missing. Set "importOnDemand" in esvue.json, or remove the package from package.json.`
	const sprite = `Without it the icons are blank. Set "svgSprite" in esvue.json, or remove the package from package.json.`
	const hosted = `Without it the names that it imports are undefined. To run it, name your Vite config in esvue.json: "plugins": {"config": "vite.config.js"}`
	s := p.settings
	hosts := s.Plugins.Config != ""
	for _, tool := range []struct {
		name, hint string
		replaced   bool
	}{
		{"babel-plugin-import", onDemand, len(s.ImportOnDemand) > 0},
		{"babel-plugin-component", onDemand, len(s.ImportOnDemand) > 0},
		{"vite-plugin-style-import", onDemand, hosts || len(s.ImportOnDemand) > 0},
		{"svg-sprite-loader", sprite, s.SVGSprite.Dir != ""},
		{"unplugin-vue-components", hosted, hosts || s.importsOnUse()},
		{"unplugin-auto-import", hosted, hosts || len(s.Provide) > 1 || len(s.Provide) == 1 && s.Provide["Buffer"] == ""},
	} {
		if !tool.replaced && p.pkg.Uses(tool.name) {
			p.warn(tool.name+" is not run", tool.hint)
		}
	}
}

// warnOfUnreadConfig tells a newcomer why the settings of the project's tool have no effect.
func (p *project) warnOfUnreadConfig() {
	if name := p.toolConfig(); name != "" && !p.file.exists {
		p.warn(name+" is not run, because that needs Node and the package "+p.toolchain.Tool.Package(),
			"Install them, or move what it sets to esvue.json, as docs/migration.md shows. An esvue.json that holds just {} ends this message.")
	}
	// Vue's webpack template defines process.env from this file, as NAME: '"value"'.
	const variables = "config/prod.env.js"
	tokens := p.tokensOf(variables)
	for i := 1; i+2 < len(tokens); i++ {
		name := tokens[i]
		isKey := tokens[i+1] == ":" && slices.Contains([]string{"{", ","}, tokens[i-1]) && define.IsKey(name)
		if isKey && p.env[name] == "" && p.settings.Define["process.env"] == "" && p.settings.Define["process.env."+name] == "" {
			p.warn(variables+" is not run, so process.env."+name+" is undefined", `Add to esvue.json: "define": {"process.env.`+name+`": "\"its value\""}`)
		}
	}
}
