package component

import "github.com/esvue/esvue/internal/source"

// A mapping says where a template compiler took code from. Length bytes are copied, with any types blanked.
// With no length, the code up to the next mapping stands for the place.
type mapping = struct{ Generated, Original, Length int }

// WriteMapped appends a template compiler's code to out, with its origins in input.
func WriteMapped[M ~mapping](out *source.Buffer, code string, mappings []M, input source.Text) {
	at := 0
	for i := range mappings {
		m := mapping(mappings[i])
		out.Write(code[at:m.Generated])
		if m.Length > 0 {
			at = m.Generated + m.Length
			writeCopy(out, code[m.Generated:at], input, m.Original)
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

// writeCopy writes code that stands at an offset in input, apart from the bytes that have been blanked.
func writeCopy(out *source.Buffer, code string, input source.Text, offset int) {
	original := input.Code[offset : offset+len(code)]
	if original == code {
		out.Copy(input, offset, offset+len(code))
		return
	}
	start := 0
	for i := range len(code) {
		if code[i] != original[i] {
			out.Copy(input, offset+start, offset+i)
			out.Write(code[i : i+1])
			start = i + 1
		}
	}
	out.Copy(input, offset+start, offset+len(code))
}
