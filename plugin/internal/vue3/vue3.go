// Package vue3 is the target for Vue 3. It builds components as @vitejs/plugin-vue does.
//
// A component's scripts and its template are one module, which is the quickest for esbuild.
// Only under a development server is the script a module of its own, so that each can be replaced alone.
package vue3

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	compiler "github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/style"
	"github.com/esvue/esvue/plugin/internal/vue3/jsx"
	"github.com/esvue/esvue/plugin/internal/vue3/setup"
	"github.com/esvue/esvue/sfc"
)

// Target implements [component.Target].
type Target struct {
	// Compiler holds the options that all templates share.
	Compiler compiler.Options
	JSX      jsx.Options
	// GlobalTypeFiles are the absolute paths of files whose global types every component sees.
	GlobalTypeFiles []string
	// Devtools lets Vue's devtools see the bindings of <script setup> in production.
	Devtools bool
}

var (
	//go:embed runtime.js
	componentRuntime string
	//go:embed svg.js
	svgComponent string
)

// Runtime implements [component.Target].
func (*Target) Runtime() component.Runtime {
	return component.Runtime{
		Builtins: map[string]string{"component": componentRuntime, "jsx": jsx.Runtime, "svg-component": svgComponent},
		Packages: []string{"@vue/runtime-dom", "@vue/runtime-core", "@vue/reactivity", "@vue/shared"},
		Scoping:  style.Scoping{SlotSuffix: "-s", Innermost: true, Imports: true},
		Defines: map[string]string{
			"__VUE_OPTIONS_API__": "true", "__VUE_PROD_DEVTOOLS__": "false", "__VUE_PROD_HYDRATION_MISMATCH_DETAILS__": "false",
		},
	}
}

// CompileJSX implements [component.Target].
func (t *Target) CompileJSX(text source.Text, dialect js.Dialect) (source.Text, bool, error) {
	options := t.JSX
	options.IsCustomElement = t.Compiler.IsCustomElement
	return jsx.Compile(text, dialect, options)
}

// MessagesModule implements [component.Target] for vue-i18n 9 and later, which compiles messages as it needs them.
func (*Target) MessagesModule(locale, messages string, global bool) string {
	list := "component.__i18n"
	if global {
		list += "Global"
	}
	return "export default function (component) {\n" +
		"  " + list + " = (" + list + " || []).concat({ locale: " + source.Quote(locale) + ", resource: " + messages + "\n});\n}\n"
}

// A builder holds what the steps of one compilation pass to each other.
type builder struct {
	*component.Builder
	target *Target

	isCustomElement bool
	isTypeScript    bool
	script          *setup.Script // nil if the file has none, or one that cannot be compiled
	plain           source.Text   // of the <script> block
	template        *compiledTemplate
	variables       source.Text     // the object that gives v-bind() its values in a browser
	usedNames       map[string]bool // by the template and the styles; nil if that is not known
	helpers         []string        // what the script's module takes from "vue"
}

// Compile implements [component.Target].
func (t *Target) Compile(shared *component.Builder) {
	b := &builder{Builder: shared, target: t}
	b.isCustomElement = b.Config.ShadowMode || strings.HasSuffix(b.File.Path, ".ce.vue")
	b.checkBlocks()
	b.readScript()
	bindings := b.ReadStyles(b.isCustomElement)
	for i := range b.Styles {
		b.Styles[i].AsString = b.isCustomElement
	}
	b.compileTemplate(bindings)
	b.writeModules()
	if b.Config.ClientGlobal != "" {
		b.Shape = fmt.Sprint(b.Descriptor.Template != nil, b.ScopeID(), b.isSlotted(), b.ModuleNames())
	}
}

// checkBlocks drops the empty blocks, which Vue 3 takes as absent, and refuses what it has no meaning for.
func (b *builder) checkBlocks() {
	d := b.Descriptor
	for _, block := range []*sfc.Block{d.Template, d.Script, d.ScriptSetup} {
		if block != nil && block.Has("vapor") {
			b.FailAt(block, "vapor", `Vapor mode is not supported: remove "vapor" to compile this component for the virtual DOM`)
		}
	}
	for _, slot := range []**sfc.Block{&d.Script, &d.ScriptSetup} {
		if block := *slot; block != nil {
			// Even an empty script says what language the template's expressions are in.
			b.isTypeScript = b.isTypeScript || js.DialectOf(block.Lang())&js.TS != 0
			if isEmpty(block) {
				*slot = nil
			}
		}
	}
	d.Styles = slices.DeleteFunc(d.Styles, func(block *sfc.Block) bool { return isEmpty(block) && !block.Has("module") })

	if d.Template == nil && d.Script == nil && d.ScriptSetup == nil && len(b.Errors) == 0 {
		b.Errors.Add(b.File.Errorf(0, 0, "a component needs a <template> or a <script>"))
	}
	if d.Template != nil && d.Template.Has("functional") {
		b.FailAt(d.Template, "functional", `Vue 3 has no functional templates: remove "functional", and read each prop by its name`)
	}
	for _, block := range d.Styles {
		if block.Has("vars") {
			b.FailAt(block, "vars", "Vue 3 has no <style vars>: write v-bind(name) in the CSS")
		}
	}
}

func isEmpty(block *sfc.Block) bool {
	return block.Src() == "" && strings.TrimSpace(block.Content) == ""
}
