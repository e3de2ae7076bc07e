package app

import (
	"cmp"
	"os"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/vuetify"
	"github.com/esvue/esvue/plugin/internal/extension"
)

// A vueConfig is all that an application tells the plugin.
type vueConfig struct {
	plugin.Options
	hooks   extension.Hooks
	project *project
}

func (v vueConfig) plugin() api.Plugin {
	v.hooks.RewriteScript = v.project.withOwnTSConfig(v.hooks.RewriteScript)
	return extension.Attach(plugin.New(v.Options), v.hooks)
}

// vueConfig returns the settings that are the plugin's, with the project's additions.
func (p *project) vueConfig() vueConfig {
	vue := vueConfig{Options: p.settings.Options, project: p}
	vue.Mode = cmp.Or(vue.Mode, p.stage())
	vue.hooks.Styles = p.styleHooks()
	vue.hooks.Styles.Tools.Env = p.addedEnv()
	vue.hooks.UseStandIns = true
	vue.hooks.DecoratorMetadata, vue.hooks.StrictNullChecks = p.decoratorMetadata()
	vue.hooks.Aliases = merged(p.aliases.prefixes, p.aliases.exact, p.given.Alias)
	if p.settings.Vuetify {
		p.addVuetify(&vue)
	}
	return vue
}

// vueMajor returns the major version of the project's Vue, or 0.
func (p *project) vueMajor() int {
	major, _ := p.pkg.Version("vue", p.root)
	return major
}

// usesVuetifyLoader reports whether the project has Vuetify 2's components imported on use.
func (p *project) usesVuetifyLoader() bool {
	if !p.pkg.Uses("vuetify") || p.vueMajor() >= 3 {
		return false
	}
	for _, name := range []string{"src/plugins/vuetify.js", "src/plugins/vuetify.ts", "src/main.js", "src/main.ts"} {
		code, _ := os.ReadFile(p.path(name))            // a missing file says nothing
		tokens, _ := js.ScanModule(string(code), js.TS) // and esbuild reports one that is broken
		for statement := range tokens.Imports() {
			switch {
			case strings.HasPrefix(statement.Module, "vuetify/dist/"):
				return p.pkg.Uses("vuetify-loader")
			case statement.Module == "vuetify/lib" || strings.HasPrefix(statement.Module, "vuetify/lib/framework"):
				return true
			}
		}
	}
	return p.pkg.Uses("vuetify-loader", "unplugin-vue-components")
}

func (p *project) addVuetify(vue *vueConfig) {
	vue.hooks.AutoImport = vuetify.AutoImport(p.installed("vuetify"))
	if p.pkg.Uses("vue-cli-plugin-vuetify") {
		vue.TransformAssetURLs = merged(vuetify.AssetAttributes(), vue.TransformAssetURLs)
	}
	sass := &vue.Preprocess.Sass
	scss := &vue.Preprocess.SCSS
	for _, rule := range vuetify.SassImports(p.root) {
		vue.hooks.Styles.Tools.SassLibrary = vuetify.SassLibrary
		sass.AdditionalData = strings.TrimSpace(sass.AdditionalData + "\n" + rule)
		scss.AdditionalData = strings.TrimSpace(scss.AdditionalData + "\n" + rule + ";")
	}
}
