package component

import (
	"github.com/esvue/esvue/internal/source"
)

// A mapping says where a template compiler took code from. Length bytes are copied as they are.
// With no length, the code up to the next mapping stands for the place.
type mapping = struct{ Generated, Original, Length int }

// SetAside returns what to write in place of a render function, if the build keeps it from esbuild.
// The function is a template compiler's code between a head and a tail.
func SetAside[M ~mapping](b *Builder, head, code, tail string, mappings []M, input source.Text) (standIn string, ok bool) {
	if b.Config.SetAside == nil {
		return "", false
	}
	return b.Config.SetAside(head+code+tail, func() source.Text {
		var out source.Buffer
		out.Grow(len(head) + len(code) + len(tail))
		out.GrowSpans(2*len(mappings) + 2)
		out.WriteFor(input, 0, head)
		WriteMapped(&out, code, mappings, input)
		out.Write(tail)
		return out.Text()
	})
}

// WriteMapped appends a template compiler's code to out, with its origins in input.
func WriteMapped[M ~mapping](out *source.Buffer, code string, mappings []M, input source.Text) {
	at := 0
	for i := range mappings {
		m := mapping(mappings[i])
		out.Write(code[at:m.Generated])
		if m.Length > 0 {
			out.Copy(input, m.Original, m.Original+m.Length)
			at = m.Generated + m.Length
			continue
		}
		at = len(code)
		if i+1 < len(mappings) {
			at = mapping(mappings[i+1]).Generated
		}
		out.WriteFor(input, m.Original, code[m.Generated:at])
	}
	out.Write(code[at:])
}
