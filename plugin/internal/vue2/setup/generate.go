package setup

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/scriptsetup"
)

// baseName names the plain script's default export.
const baseName = "__default__"

// extendBase joins that export, which may be a constructor, with the options of the setup block.
const extendBase = `/* @__PURE__ */ ((base, own) => typeof base === "function" ? base.extend({ name: base.options.name, ...own }) : { ...base, ...own })(` + baseName + ", "

// Module returns both scripts as one module, in their own dialect, whose default export is the
// component. used reports whether the template or the styles use a name: setup() returns only
// those imports, since another may be a type, or code that the bundle can do without.
func (s *Setup) Module(used func(name string) bool) source.Text {
	var out source.Buffer
	out.Grow(len(s.Plain.Source) + len(s.Setup.Source) + 512 + 64*len(s.props.typed) + 32*len(s.bindings))
	lines := align(&s.Plain, &out, 0)
	s.Plain.Write(&out, 0, len(s.Plain.Source))
	lines += strings.Count(s.Plain.Source, "\n")
	if s.Plain.Source != "" {
		out.Write("\n;")
		lines++
	}
	if s.base != nil {
		out.Write(*s.base)
	}
	align(&s.Setup, &out, lines)

	first := s.WriteLeading(&out, scriptsetup.AfterComponent)
	s.WriteMoved(&out, first, scriptsetup.BeforeComponent)
	out.Write("export default ")
	if s.base != nil {
		out.Write(extendBase)
	}
	out.Write("{ setup(__props, __context) {", s.prologue, " ")
	s.WriteBody(&out, first, false)
	s.writeReturn(&out, used)
	s.writeOptions(&out)
	if s.base != nil {
		out.Write(")")
	}
	out.Write(";\n")
	s.WriteMoved(&out, first, scriptsetup.AfterComponent)
	if s.props.needsMerge() {
		out.Write("import { mergeDefaults as __mergeDefaults } from \"vue\";\n")
	}
	return out.Text()
}

// align pads a buffer that holds so many line breaks, so that the block lands on its own lines.
// It returns how many the buffer then holds.
func align(b *scriptsetup.Block, out *source.Buffer, lines int) int {
	if len(b.List) == 0 {
		return lines
	}
	first := b.List[0].Start
	file, offset := b.Mapped.Origin(first)
	if file == nil {
		return lines
	}
	missing := max(strings.Count(file.Content[:offset], "\n")-strings.Count(b.Source[:first], "\n")-lines, 0)
	out.Write(strings.Repeat("\n", missing))
	return lines + missing
}

func (s *Setup) writeReturn(out *source.Buffer, used func(name string) bool) {
	out.Write("\n;return { __sfc: true")
	for _, b := range s.bindings {
		switch {
		case b.hidden || b.isImport && !used(b.name):
		case !b.mutable:
			out.Write(", ", b.name)
		case b.isImport:
			// Vue assigns to the binding that a ref attribute names, which must not throw.
			out.Write(", get ", b.name, "() { return ", b.name, " }, set ", b.name, "(_) {}")
		default:
			out.Write(", get ", b.name, "() { return ", b.name, " }, set ", b.name, "(", b.name, "_) { ", b.name, " = ", b.name, "_ }")
		}
	}
	out.Write(" } },")
}

// writeOptions writes the options other than setup, and closes their object.
func (s *Setup) writeOptions(out *source.Buffer) {
	b := &s.Setup
	s.WriteName(out)
	if len(s.props.Arguments) > 0 || len(s.props.typed) > 0 {
		out.Write("\n  props: ")
		s.writeProps(out)
		out.Write(",")
	}
	if len(s.emits.Arguments) > 0 {
		out.Write("\n  emits: ")
		b.Copy(out, s.emits.Arguments[0])
		out.Write(",")
	} else if len(s.emits.names) > 0 {
		out.Write("\n  emits: ", script.ArrayOf(s.emits.names), ",")
	}
	out.Write("\n")
	if b.Is(s.options, syntax.OpenBraceToken) {
		b.Copy(out, b.Inside(s.options.From)) // a spread would keep an unused component in the bundle
	} else if s.options.Len() > 0 {
		out.Write("...")
		b.Copy(out, s.options)
	}
	out.Write("}")
}
