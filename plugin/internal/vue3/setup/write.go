package setup

import (
	"path"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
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
//
// Statements stay on their lines as far as they can, for the tools that read the module without its source map.
func (s *Script) Write(out *source.Buffer, o Output) (helpers []string) {
	defer s.plain.Release()
	defer s.setup.Release()
	if !s.input.HasSetup {
		s.writePlain(out, o.Name)
		if s.base == nil {
			out.Write("const ", o.Name, " = {};")
		}
		return nil
	}
	b := &s.setup
	out.Grow(len(s.plain.Source) + len(b.Source) + len(o.Render.Code) + 512 + 48*len(s.props.typed))
	first := s.writeLeadingStatements(out)
	s.writeMoved(out, first, amongImports)
	s.writePlain(out, baseName)
	s.writeMoved(out, first, beforeComponent)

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
	s.writeMoved(out, first, afterComponent)
	for _, argument := range s.typeArguments { // so that esbuild checks their syntax
		out.Write("\ntype __argument = ")
		b.Copy(out, argument)
		out.Write(";")
	}
	return s.helpers
}

// writeLeadingStatements copies the start of the setup block, as far as it belongs where it is.
// It returns the index of the first statement that is left.
func (s *Script) writeLeadingStatements(out *source.Buffer) (first int) {
	b := &s.setup
	for first < len(s.places) && (s.places[first] == amongImports || s.places[first] > amongImports && len(s.plain.List) == 0) {
		first++
	}
	b.Write(out, 0, s.endOfStatement(first-1))
	if first > 0 && b.Type(b.Body[first-1].To-1) != syntax.SemicolonToken {
		out.Write(";")
	}
	return first
}

func (s *Script) endOfStatement(index int) int {
	if index < 0 {
		return 0
	}
	_, end := s.setup.Offsets(s.setup.Body[index].Range)
	return end
}

// writeMoved writes the statements from index first on that belong in a place.
func (s *Script) writeMoved(out *source.Buffer, first int, where place) {
	for i := first; i < len(s.places); i++ {
		if s.places[i] == where {
			s.setup.WriteRange(out, s.setup.Body[i].Range)
			out.Write(";")
		}
	}
}

// writeMergeStart opens a call that joins other options with those that follow. Unlike a spread,
// it does not keep an unused component in the bundle.
func (s *Script) writeMergeStart(out *source.Buffer) {
	out.Write(pure, "Object.assign(")
	if s.base == nil || s.setup.IsTS { // as in Vue, only JavaScript's default export is itself the component
		out.Write("{}, ")
	}
	if s.base != nil {
		out.Write(baseName, ", ")
	}
	if s.options.Len() > 0 && !s.hasPlainOptions {
		out.Write("(")
		s.setup.Copy(out, s.options)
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
	switch exposes := s.called["defineExpose"] || !isInline; {
	case exposes && s.usesEmit:
		out.Write(", { expose: __expose, emit: __emit }")
	case exposes:
		out.Write(", { expose: __expose }")
	case s.usesEmit:
		out.Write(", { emit: __emit }")
	}
	out.Write(") {")
	if !isInline && !s.called["defineExpose"] {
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
	s.writeBody(out, first, o.CSSVars.Code != "")
	if isInline {
		out.Write("\nreturn ")
		out.Append(o.Render)
	} else {
		s.writeBindings(out, o.Used)
	}
	out.Write("\n},")
}

// writeBody writes the statements of setup(). isOpen says that what precedes them has no semicolon.
func (s *Script) writeBody(out *source.Buffer, first int, isOpen bool) {
	b := &s.setup
	at := s.endOfStatement(first - 1)
	for i := first; i < len(s.places); i++ {
		st := &b.Body[i]
		start, end := b.Offsets(st.Range)
		if s.places[i] != inSetup {
			b.Write(out, at, start)
			out.Write(script.LineBreaks(b.Source[start:end]))
			at = end
			continue
		}
		if isNewNeighbour := i == first || s.places[i-1] != inSetup; isNewNeighbour && isOpen && couldContinue(b, st.From) {
			out.Write(";")
		}
		isOpen = b.Type(st.To-1) != syntax.SemicolonToken && st.Body == 0
	}
	b.Write(out, at, len(b.Source))
}

// couldContinue reports whether the statement at token i could be taken for more of the one before it.
func couldContinue(b *block, i int) bool {
	return strings.IndexByte("([`+-/<", b.Text(i)[0]) >= 0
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
	if file := s.input.Path[strings.LastIndexAny(s.input.Path, `/\`)+1:]; file != "" && !s.baseHas("name") {
		out.Write("\n  __name: ", source.Quote(strings.TrimSuffix(file, path.Ext(file))), ",")
	}
	if s.input.Server && o.Render.Code != "" {
		out.Write("\n  __ssrInlineRender: true,")
	}
	s.writeWithModels(out, "props", s.props.isDeclared(), s.writeProps, s.writeModelProps)
	s.writeWithModels(out, "emits", s.emits.isDeclared(), s.writeEmits, s.writeModelEmits)
	out.Write("\n  ", o.Fields)
	if s.hasPlainOptions {
		s.setup.Copy(out, s.setup.Inside(s.options.From))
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
