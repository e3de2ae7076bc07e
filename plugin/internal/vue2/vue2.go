// Package vue2 is the target for Vue 2.7. It builds components as vue-loader 15 does.
package vue2

import (
	_ "embed"
	"fmt"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/vue2/jsx"
	"github.com/esvue/esvue/plugin/internal/vue2/setup"
)

// Target implements [component.Target].
type Target struct {
	Compiler    compiler.Options
	OptimizeSSR bool // on the server, templates join strings where they can
}

var (
	//go:embed runtime.js
	componentRuntime string
	//go:embed commonjs.cjs
	requiredVue string
	//go:embed composition.js
	compositionAPI string
	//go:embed server-styles.js
	serverStyles string
	//go:embed svg.js
	svgComponent string
)

// Runtime implements [component.Target].
func (*Target) Runtime() component.Runtime {
	return component.Runtime{
		Builtins: map[string]string{
			"component": componentRuntime, "jsx": jsx.Runtime, component.RequiredVue: requiredVue,
			"composition-api": compositionAPI, "style-server": serverStyles, "svg-component": svgComponent,
		},
		StandIns:           map[string]string{"@vue/composition-api": "composition-api"},
		InstancesAddStyles: true,
	}
}

// CompileJSX implements [component.Target].
func (*Target) CompileJSX(text source.Text, dialect js.Dialect) (source.Text, bool, error) {
	return jsx.Compile(text, dialect)
}

// MessagesModule implements [component.Target] for vue-i18n 8, which reads a list of JSON strings from the options.
func (*Target) MessagesModule(locale, messages string, _ bool) string {
	if locale != "" {
		messages = "{" + source.Quote(locale) + ":" + messages + "}"
	}
	return "export default function (component) {\n" +
		"  var options = component.options;\n" +
		"  options.__i18n = (options.__i18n || []).concat(JSON.stringify(" + messages + "));\n}\n"
}

// A builder holds what the steps of one compilation pass to each other.
type builder struct {
	*component.Builder
	target *Target

	plain          script.Summary // of the <script> block
	setup          *setup.Setup
	usedNames      map[string]bool // the globals and the setup bindings that the template and the styles use
	template       *compiledTemplate
	shadowedAssets []string    // the requests of assets in elements where "require" is a local
	variables      source.Text // the fields of the object that gives v-bind() its values
}

// Compile implements [component.Target].
func (t *Target) Compile(shared *component.Builder) {
	b := &builder{Builder: shared, target: t, usedNames: map[string]bool{}}
	b.readScript()
	b.compileTemplate()
	b.compileVariables(b.ReadStyles(b.injectsStyles()))
	if b.setup != nil {
		b.Script.Code = b.setup.Module(b.returnsToTemplate)
	}
	b.Main.Code = b.mainModule()
	if b.setup == nil && b.Script.Code.Code != "" {
		b.Script.Code = b.InPlace(b.Descriptor.Script, b.Script.Code)
	}
	if b.Config.ClientGlobal != "" {
		b.Shape = fmt.Sprint(b.Descriptor.Template != nil, b.isFunctional(), b.ScopeID() != "", b.ModuleNames())
	}
}

// injectsStyles reports whether styles wait for an instance to say where they go.
func (b *builder) injectsStyles() bool { return b.Config.Server || b.Config.ShadowMode }
