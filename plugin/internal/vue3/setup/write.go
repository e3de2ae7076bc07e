package setup

import (
	"slices"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
)

// Output is what the rest of the component adds to the scripts. Without <script setup> only Name counts.
type Output struct {
	// Name is the constant that is to hold the component.
	Name string
	// Render is the arrow function for setup() to return. If it is empty, setup() returns its bindings.
	Render source.Text
	// Used reports whether the template or the styles use a name. In TypeScript only those imports
	// are among the bindings, since another may be a type.
	Used func(name string) bool
	// CSSVars is an object literal with the values of v-bind() in styles.
	CSSVars source.Text
	// Fields are further options, each with a comma after it.
	Fields string
}

const (
	pure     = "/* @__PURE__ */ "
	baseName = "__default__" // the default export of a plain script beside <script setup>
)

// Write writes both scripts, in their own dialect, with no default export. No method may be called afterwards.
// It returns the exports of "vue" that the code uses, each under its name with "_" before it.
func (s *Script) Write(out *source.Buffer, o Output) (helpers []string) {
	defer s.Release()
	if !s.input.HasSetup {
		s.writePlain(out, o.Name)
		if s.base == nil {
			out.Write("const ", o.Name, " = {};")
		}
		return nil
	}
	b := &s.Setup
	out.Grow(len(s.Plain.Source) + len(b.Source) + len(o.Render.Code) + 512 + 48*len(s.props.typed))
	leading := scriptsetup.AfterComponent
	if len(s.Plain.List) > 0 { // it runs before all but the imports
		leading = scriptsetup.AmongImports
	}
	first := s.WriteLeading(out, leading)
	s.WriteMoved(out, first, scriptsetup.AmongImports)
	s.writePlain(out, baseName)
	s.WriteMoved(out, first, scriptsetup.BeforeComponent)

	out.Write("const ", o.Name, " = ")
	isMerged := s.base != nil || s.options.Len() > 0 && !s.hasPlainOptions
	if isMerged {
		s.writeMergeStart(out)
	}
	s.writeSetup(out, first, o)
	s.writeOptions(out, o)
	if isMerged {
		out.Write(")")
	}
	out.Write(";\n")
	s.WriteMoved(out, first, scriptsetup.AfterComponent)
	for _, argument := range s.typeArguments { // so that esbuild checks their syntax
		out.Write("\ntype __argument = ")
		b.Copy(out, argument)
		out.Write(";")
	}
	return s.helpers
}

// writeMergeStart opens a call that joins other options with those that follow. Unlike a spread,
// it does not keep an unused component in the bundle.
func (s *Script) writeMergeStart(out *source.Buffer) {
	out.Write(pure, "Object.assign(")
	if s.base == nil || s.Setup.IsTS { // as in Vue, only JavaScript's default export is itself the component
		out.Write("{}, ")
	}
	if s.base != nil {
		out.Write(baseName, ", ")
	}
	if s.options.Len() > 0 && !s.hasPlainOptions {
		out.Write("(")
		s.Setup.Copy(out, s.options)
		out.Write("), ")
	}
}

// writeSetup opens the object of options, and writes its setup function.
func (s *Script) writeSetup(out *source.Buffer, first int, o Output) {
	isInline := o.Render.Code != ""
	out.Write("{ ")
	if s.hasAwait {
		out.Write("async ")
	}
	out.Write("setup(__props")
	switch exposes := s.Calls("defineExpose") || !isInline; {
	case exposes && s.usesEmit:
		out.Write(", { expose: __expose, emit: __emit }")
	case exposes:
		out.Write(", { expose: __expose }")
	case s.usesEmit:
		out.Write(", { emit: __emit }")
	}
	out.Write(") {")
	if !isInline && !s.Calls("defineExpose") {
		out.Write(" __expose();")
	}
	if s.hasAwait {
		out.Write(" let __temp, __restore\n")
	}
	if o.CSSVars.Code != "" {
		out.Write(" ", s.helper("useCssVars"), "(_ctx => (")
		out.Append(o.CSSVars)
		out.Write("))\n")
	}
	s.WriteBody(out, first, o.CSSVars.Code != "")
	if isInline {
		out.Write("\nreturn ")
		out.Append(o.Render)
	} else {
		s.writeBindings(out, o.Used)
	}
	out.Write("\n},")
}

// writeBindings returns the variables from setup(), for a render function that is compiled on its own.
func (s *Script) writeBindings(out *source.Buffer, used func(name string) bool) {
	out.Write("\nconst __returned__ = {")
	written := make(map[string]bool, len(s.variables))
	for _, v := range slices.Backward(s.variables) { // the last of a name hides the others
		name := v.name
		if written[name] || v.isImport && s.input.Dialect&js.TS != 0 && used != nil && !used(name) {
			continue
		}
		written[name] = true
		switch {
		case v.isImport && s.Bindings[name] != vue3.BindingConst:
			out.Write(" get ", name, "() { return ", name, " },")
		case s.Bindings[name] == vue3.BindingLet:
			out.Write(" get ", name, "() { return ", name, " }, set ", name, "(", name, "_) { ", name, " = ", name, "_ },")
		default:
			out.Write(" ", name, ",")
		}
	}
	out.Write(" }\nObject.defineProperty(__returned__, \"__isScriptSetup\", { enumerable: false, value: true })\nreturn __returned__")
}

// writeOptions writes the options other than setup, and closes their object.
func (s *Script) writeOptions(out *source.Buffer, o Output) {
	if !s.baseHas("name") {
		s.WriteName(out)
	}
	if s.input.Server && o.Render.Code != "" {
		out.Write("\n  __ssrInlineRender: true,")
	}
	s.writeWithModels(out, "props", s.props.isDeclared(), s.writeProps, s.writeModelProps)
	s.writeWithModels(out, "emits", s.emits.isDeclared(), s.writeEmits, s.writeModelEmits)
	out.Write("\n  ", o.Fields)
	if s.hasPlainOptions {
		s.Setup.Copy(out, s.Setup.Inside(s.options.From))
	}
	out.Write("\n}")
}

// writeWithModels writes an option that both its own macro and defineModel add to.
func (s *Script) writeWithModels(out *source.Buffer, option string, isDeclared bool, writeOwn, writeModels func(*source.Buffer)) {
	if !isDeclared && len(s.models) == 0 {
		return
	}
	out.Write("\n  ", option, ": ")
	switch {
	case len(s.models) == 0:
		writeOwn(out)
	case !isDeclared:
		writeModels(out)
	default:
		out.Write(pure, s.helper("mergeModels"), "(")
		writeOwn(out)
		out.Write(", ")
		writeModels(out)
		out.Write(")")
	}
	out.Write(",")
}
