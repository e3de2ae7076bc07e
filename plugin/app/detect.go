package app

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/browsers"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/jsonfile"
)

// A packageFile is the part of package.json that tells how a project used to be built.
type packageFile struct {
	Name, Type      string
	Dependencies    map[string]string
	DevDependencies map[string]string
	Scripts         struct{ Build string }
	Browserslist    json.RawMessage
}

// version returns the range with which the project depends on a package.
func (f packageFile) version(name string) (string, bool) {
	if version, ok := f.Dependencies[name]; ok {
		return version, true
	}
	version, ok := f.DevDependencies[name]
	return version, ok
}

func (f packageFile) uses(names ...string) bool {
	for _, name := range names {
		if _, ok := f.version(name); ok {
			return true
		}
	}
	return false
}

func (f packageFile) usesVite() bool {
	return f.uses("vite", "@vitejs/plugin-vue2", "vite-plugin-vue2")
}

func (p *project) readPackage() error {
	file, err := p.readNearest("package.json")
	if file == nil {
		return err
	}
	err = jsonfile.Decode(file, &p.pkg)
	switch {
	case p.pkg.usesVite():
		p.toolchain.Tool = toolchain.Vite
	case p.pkg.uses("@vue/cli-service"):
		p.toolchain.Tool = toolchain.VueCLI
	case p.pkg.uses("webpack"):
		p.toolchain.Tool = toolchain.Webpack
	}
	if p.options.Mode == "" && !p.options.serving {
		p.mode = cmp.Or(p.pkg.buildMode(), p.mode)
	}
	return err
}

// buildMode returns the mode that "npm run build" gives to Vite or Vue CLI, or "".
func (f packageFile) buildMode() string {
	for command := range strings.SplitSeq(f.Scripts.Build, "&&") {
		words := strings.Fields(strings.ReplaceAll(command, "--mode=", "--mode "))
		if at := slices.Index(words, "--mode") + 1; at > 0 && at < len(words) && isName(strings.ReplaceAll(words[at], "-", "")) &&
			(slices.Contains(words, "vite") || slices.Contains(words, "vue-cli-service")) {
			return words[at]
		}
	}
	return ""
}

// defaultSettings returns what the project's former toolchain did unasked.
func (p *project) defaultSettings() Settings {
	s := Settings{
		Title: p.pkg.Name, PublicDir: "public", OutDir: "dist", AssetsDir: "assets", PublicPath: "/",
		SVGSprite: SVGSprite{SymbolID: "[name]"}, Vuetify: p.usesVuetifyLoader(),
		HTML: map[string]any{}, Alias: map[string]string{}, Define: map[string]string{}, Provide: map[string]string{},
		Externals: map[string]string{}, ImportOnDemand: map[string]OnDemand{},
	}
	if version, ok := p.pkg.version("@vue/cli-service"); ok && strings.HasPrefix(strings.TrimLeft(version, "^~=v"), "3.") {
		s.Compiler.Whitespace = compiler.WhitespaceRemove
	} else if ok || p.pkg.usesVite() {
		s.Compiler.Whitespace = compiler.WhitespaceCondense
	}
	if p.pkg.uses("vue-svg-loader") {
		s.SVGComponent = "?inline"
	} else if p.pkg.uses("vite-plugin-vue2-svg") {
		s.SVGComponent = "*"
	}
	// webpack 4 supplied Buffer from node-libs-browser.
	if p.pkg.uses("buffer") || p.pkg.uses("@vue/cli-service", "webpack") && p.installed("node-libs-browser") != "" && p.installed("buffer") != "" {
		s.Provide["Buffer"] = "buffer#Buffer"
	}
	return s
}

func (p *project) usesVuetifyLoader() bool {
	if !p.pkg.uses("vuetify") {
		return false
	}
	for _, name := range []string{"src/plugins/vuetify.js", "src/plugins/vuetify.ts", "src/main.js", "src/main.ts"} {
		code, _ := os.ReadFile(p.path(name)) // a missing file says nothing
		if text := string(code); strings.Contains(text, "vuetify/dist/") {
			return p.pkg.uses("vuetify-loader")
		} else if strings.Contains(text, "vuetify/lib'") || strings.Contains(text, `vuetify/lib"`) || strings.Contains(text, "vuetify/lib/framework") {
			return true
		}
	}
	return p.pkg.uses("vuetify-loader", "unplugin-vue-components")
}

func (p *project) readBrowsers() error {
	if p.browsers = p.settings.Browserslist; p.browsers != nil {
		return nil
	}
	if p.pkg.Browserslist != nil {
		p.browsers = queriesIn(p.pkg.Browserslist, p.env["NODE_ENV"])
		return nil
	}
	file, err := p.readNearest(".browserslistrc")
	if file != nil {
		p.browsers = browsers.Queries(file.Content, p.env["NODE_ENV"])
	}
	return err
}

// queriesIn reads package.json's browserslist: a string, a list, or either for each environment.
func queriesIn(value json.RawMessage, environment string) []string {
	var list []string
	var one string
	var byEnvironment map[string]json.RawMessage
	switch {
	case json.Unmarshal(value, &list) == nil:
		return list
	case json.Unmarshal(value, &one) == nil:
		return []string{one}
	case json.Unmarshal(value, &byEnvironment) != nil:
		return nil
	case byEnvironment[environment] != nil:
		return queriesIn(byEnvironment[environment], environment)
	}
	return queriesIn(byEnvironment["defaults"], environment)
}
