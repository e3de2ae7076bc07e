package app

import (
	"os"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/vuetify"
)

// This file holds all that the package knows of a library that needs its own loader. Vuetify 2 is the only one.

// detectLibraries turns on the settings for those that the project uses.
func (p *project) detectLibraries(s *Settings) {
	s.Vuetify = p.usesVuetifyLoader()
}

// importsOnUse reports whether a library's components are imported where a template uses them.
func (s Settings) importsOnUse() bool { return s.Vuetify }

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

// addLibraries does their loaders' work.
func (p *project) addLibraries(vue *vueConfig) {
	if !p.settings.Vuetify {
		return
	}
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
