package app

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/vuetify"
	"github.com/esvue/esvue/plugin/internal/extension"
)

// A vueConfig is all that an application tells the plugin.
type vueConfig struct {
	plugin.Options
	hooks extension.Hooks
}

func (v vueConfig) plugin() api.Plugin {
	return extension.Attach(plugin.New(v.Options), v.hooks)
}

// vueConfig returns the settings that are the plugin's, with the project's additions.
func (p *project) vueConfig() vueConfig {
	vue := vueConfig{Options: p.settings.Options}
	vue.Mode = "development"
	if p.isProduction() {
		vue.Mode = "production"
	}
	if p.settings.Vuetify {
		p.addVuetify(&vue)
	}
	return vue
}

func (p *project) addVuetify(vue *vueConfig) {
	vue.hooks.AutoImport = vuetify.AutoImport(p.installed("vuetify"))
	if file := vuetify.VariablesFile(p.root); file != "" {
		rule := "@import " + strconv.Quote(filepath.ToSlash(file))
		sass, scss := &vue.Preprocess.Sass.AdditionalData, &vue.Preprocess.SCSS.AdditionalData
		*sass, *scss = strings.TrimSpace(*sass+"\n"+rule), strings.TrimSpace(*scss+"\n"+rule+";")
	}
}
