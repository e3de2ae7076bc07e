package app

import (
	"cmp"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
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
	p.addLibraries(&vue)
	return vue
}

// vueMajor returns the major version of the project's Vue, or 0.
func (p *project) vueMajor() int {
	major, _ := p.pkg.Version("vue", p.root)
	return major
}
