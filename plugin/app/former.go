package app

import (
	"os"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// formerConfig returns the name of the file that configured the project's former toolchain, or "".
func (p *project) formerConfig() string {
	return p.firstFile("vue.config.js", "vue.config.cjs", "vue.config.mjs", "vite.config.js", "vite.config.ts", "vite.config.mjs", "vite.config.mts",
		"vite.config.cjs", "build/webpack.base.conf.js", "webpack.config.js")
}

// wordsOf returns the tokens of a script in the project, which leaves out its comments.
func (p *project) wordsOf(name string) []string {
	code, _ := os.ReadFile(p.path(name)) // what cannot be read says nothing
	tokens, err := js.ScanModule(string(code), js.TS)
	if err != nil {
		return nil
	}
	words := make([]string, len(tokens.List))
	for i := range words {
		words[i] = tokens.Text(i)
	}
	return words
}

// findRuntimeCompiler keeps the build of Vue that compiles templates in the browser, if the project had it.
// Without it, a production build renders nothing for a template option, and does not say why.
func (p *project) findRuntimeCompiler() {
	name := p.formerConfig()
	if alias := p.settings.Alias; name == "" || alias == nil || alias["vue"] != "" || alias["vue$"] != "" {
		return
	}
	words := p.wordsOf(name)
	for i, word := range words {
		if word == "runtimeCompiler" && i+2 < len(words) && words[i+2] == "true" || strings.Contains(word, "vue/dist/vue") && !strings.Contains(word, "runtime") {
			p.settings.Alias["vue$"] = "vue/dist/vue.esm.js"
		}
	}
}

// findStaticFolder takes static/ as the public folder of a project made from Vue's webpack template,
// which copies it to dist/static.
func (p *project) findStaticFolder() {
	exists := func(name string) bool { _, err := os.Stat(p.path(name)); return err == nil }
	if s := &p.settings; p.pkg.uses("copy-webpack-plugin") && s.PublicDir == "public" && s.PublicPrefix == "" && !exists("public") && exists("static") {
		s.PublicDir, s.PublicPrefix = "static", "static"
	}
}

// warnOfMissingSettings names the tools of the former toolchain whose absence fails no build, but
// leaves icons blank, components unstyled or names undefined.
func (p *project) warnOfMissingSettings() {
	const onDemand = `Without it the library's styles are missing. Set "importOnDemand" in esvue.json, or remove the package from package.json.`
	const sprite = `Without it the icons are blank. Set "svgSprite" in esvue.json, or remove the package from package.json.`
	const imports = "Import what it supplied, and remove it from package.json."
	s := p.settings
	for _, tool := range []struct {
		name, hint string
		replaced   bool
	}{
		{"babel-plugin-import", onDemand, len(s.ImportOnDemand) > 0},
		{"babel-plugin-component", onDemand, len(s.ImportOnDemand) > 0},
		{"vite-plugin-style-import", onDemand, len(s.ImportOnDemand) > 0},
		{"svg-sprite-loader", sprite, s.SVGSprite.Dir != ""},
		{"@vue/cli-plugin-pwa", "No service worker or manifest is generated. Put your own in the public folder, or remove the package from package.json.", p.publicFile("service-worker.js") != ""},
		{"unplugin-vue-components", imports, s.Vuetify},
		{"unplugin-auto-import", `Without it the names that it imports are undefined. List them under "provide" in esvue.json, as in {"ref": "vue#ref"}.`, len(s.Provide) > 1 || len(s.Provide) == 1 && s.Provide["Buffer"] == ""},
	} {
		if !tool.replaced && p.pkg.uses(tool.name) {
			p.warn(tool.name+" is not run", tool.hint)
		}
	}
}

// warnOfUnreadConfig tells a newcomer why the old toolchain's settings have no effect.
func (p *project) warnOfUnreadConfig() {
	if name := p.formerConfig(); name != "" && !p.hasSettingsFile {
		p.warn(name+" is not run", "Move what it sets to esvue.json, as docs/migration.md shows. An esvue.json that holds just {} ends this message.")
	}
	// Vue's webpack template defines process.env from this file, as NAME: '"value"'.
	const variables = "config/prod.env.js"
	words := p.wordsOf(variables)
	for i := 1; i+2 < len(words); i++ {
		name := words[i]
		if words[i+1] == ":" && slices.Contains([]string{"{", ","}, words[i-1]) && isName(name) && p.env[name] == "" &&
			p.settings.Define["process.env"] == "" && p.settings.Define["process.env."+name] == "" {
			p.warn(variables+" is not run, so process.env."+name+" is undefined", `Add to esvue.json: "define": {"process.env.`+name+`": "\"its value\""}`)
		}
	}
}
