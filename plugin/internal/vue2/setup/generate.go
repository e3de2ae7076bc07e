package setup

import (
	"path"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// baseName names the plain script's default export.
const baseName = "__default__"

// extendBase joins that export, which may be a constructor, with the options of the setup block.
const extendBase = `/* @__PURE__ */ ((base, own) => typeof base === "function" ? base.extend({ name: base.options.name, ...own }) : { ...base, ...own })(` + baseName + ", "

// Module returns both scripts as one module, in their own dialect, whose default export is the
// component. used reports whether the template or the styles use a name: setup() returns only
// those imports, since another may be a type, or code that the bundle can do without.
//
// Lines stay where they are in the file as far as they can, for the tools that read this module
// without its source map.
func (s *Setup) Module(used func(name string) bool) source.Text {
	var out source.Buffer
	out.Grow(len(s.plain.Source) + len(s.setup.Source) + 512 + 64*len(s.props.typed) + 32*len(s.bindings))
	lines := s.plain.align(&out, 0)
	s.plain.Write(&out, 0, len(s.plain.Source))
	lines += strings.Count(s.plain.Source, "\n")
	if s.plain.Source != "" {
		out.Write("\n;")
		lines++
	}
	if s.base != nil {
		out.Write(*s.base)
	}
	s.setup.align(&out, lines)

	b := s.setup
	at, moved := s.splitModuleCode()
	b.Write(&out, 0, at)
	out.Write(";")
	b.writeStatements(&out, moved, isNeededByOptions)
	out.Write("export default ")
	if s.base != nil {
		out.Write(extendBase)
	}
	out.Write("{ setup(__props, __context) {", s.prologue, " ")
	for _, st := range moved {
		start, end := b.Offsets(st.Range)
		b.Write(&out, at, start)
		out.Write(";", script.LineBreaks(b.Source[start:end]))
		at = end
	}
	b.Write(&out, at, len(b.Source))
	s.writeReturn(&out, used)
	s.writeOptions(&out)
	if s.base != nil {
		out.Write(")")
	}
	out.Write(";\n")
	b.writeStatements(&out, moved, func(st *script.Statement) bool { return !isNeededByOptions(st) })
	if s.props.needsMerge() {
		out.Write("import { mergeDefaults as __mergeDefaults } from \"vue\";\n")
	}
	return out.Text()
}

// isNeededByOptions tells an enum, which has to exist before the options do, from an import or a type, which work wherever they stand.
func isNeededByOptions(st *script.Statement) bool { return !st.IsType() && st.Module == "" }

func (b *block) writeStatements(out *source.Buffer, list []*script.Statement, wanted func(*script.Statement) bool) {
	for _, st := range list {
		if wanted(st) {
			b.WriteRange(out, st.Range)
			out.Write(";")
		}
	}
}

// splitModuleCode returns the offset at which the code of setup() starts, and the statements
// after it that have to move out of that function.
func (s *Setup) splitModuleCode() (start int, moved []*script.Statement) {
	b := s.setup
	start = -1
	for i := range b.Body {
		switch st := &b.Body[i]; {
		case start < 0 && !staysInModule(st):
			start = b.List[st.From].Start
		case start >= 0 && staysInModule(st):
			moved = append(moved, st)
		}
	}
	if start < 0 {
		_, start = b.Offsets(script.At(len(b.List) - 1))
	}
	return start, moved
}

// align pads a buffer that holds so many line breaks, so that the block lands on its own lines.
// It returns how many the buffer then holds.
func (b *block) align(out *source.Buffer, lines int) int {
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
		case b.typeOnly || b.hidden || b.imported != "" && !used(b.name):
		case !b.mutable:
			out.Write(", ", b.name)
		case b.imported != "":
			// Vue assigns to the binding that a ref attribute names, which must not throw.
			out.Write(", get ", b.name, "() { return ", b.name, " }, set ", b.name, "(_) {}")
		default:
			out.Write(", get ", b.name, "() { return ", b.name, " }, set ", b.name, "(", b.name, "_) { ", b.name, " = ", b.name, "_ }")
		}
	}
	out.Write(" } },\n")
}

// writeOptions writes the options other than setup, and closes their object.
func (s *Setup) writeOptions(out *source.Buffer) {
	b := s.setup
	if file := s.input.Path[strings.LastIndexAny(s.input.Path, `/\`)+1:]; file != "" {
		out.Write("  __name: ", source.Quote(strings.TrimSuffix(file, path.Ext(file))), ",\n")
	}
	if len(s.props.Arguments) > 0 || len(s.props.typed) > 0 {
		out.Write("  props: ")
		s.writeProps(out)
		out.Write(",\n")
	}
	if len(s.emits.Arguments) > 0 {
		out.Write("  emits: ")
		b.Copy(out, s.emits.Arguments[0])
		out.Write(",\n")
	} else if len(s.emits.names) > 0 {
		out.Write("  emits: ", script.ArrayOf(s.emits.names), ",\n")
	}
	if b.Is(s.options, syntax.OpenBraceToken) {
		b.Copy(out, b.Inside(s.options.From)) // a spread would keep an unused component in the bundle
	} else if s.options.Len() > 0 {
		out.Write("...")
		b.Copy(out, s.options)
	}
	out.Write("}")
}
