// Package markup reads the parts of a template that mean the same to both Vues:
// character references, white space, style attributes and the head of a v-for.
package markup

import (
	"html"
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/compiler/internal/names"
)

// DecodeText replaces the character references in text between tags.
func DecodeText(text string) string { return decode(text, false) }

// DecodeAttribute replaces those in an attribute's value, where the "&copy" of "?a&copy=1" is not one.
func DecodeAttribute(value string) string { return decode(value, true) }

func decode(text string, inAttribute bool) string {
	var out []byte
	copied := 0 // text[copied:] has not been written yet
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '&')
		if next < 0 {
			break
		}
		at += next
		reference := text[at : at+referenceLength(text[at:])]
		if len(reference) < len("&lt") || strings.EqualFold(reference, "&#x;") { // the library would give U+FFFD for that
			continue
		}
		decoded := html.UnescapeString(reference)
		if decoded == reference && reference[1] == '#' && len(reference) == len("&#9") && reference[2]-'0' < 10 {
			decoded = html.UnescapeString(reference + ";") // the library wants two digits or a semicolon
		}
		if decoded == reference || inAttribute && isAmbiguous(reference, decoded, text[at+len(reference):]) {
			continue
		}
		out = append(append(out, text[copied:at]...), decoded...)
		copied = at + len(reference)
	}
	if copied == 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}

// isAmbiguous reports whether a named reference without its semicolon runs on into a word or an equals sign.
func isAmbiguous(reference, decoded, after string) bool {
	_, size := utf8.DecodeRuneInString(decoded)
	runsOn := len(decoded) > size && strings.HasSuffix(reference, decoded[size:])
	return reference[1] != '#' && (runsOn || !strings.HasSuffix(reference, ";") && strings.HasPrefix(after, "="))
}

// referenceLength returns the length of the "&", the word and the optional ";" that text starts with.
func referenceLength(text string) int {
	at := 1
	for at < len(text) && (names.IsWordByte(text[at]) && text[at] != '_' || text[at] == '#' && at == 1) {
		at++
	}
	if at > 1 && at < len(text) && text[at] == ';' {
		at++
	}
	return at
}

// Origins returns the place in the template of each byte of code, which was read from template[start:end].
// It is nil if the code stands there as it is. It can differ by decoded references, dropped white space and erased types.
func Origins(code, template string, start, end int) []int32 {
	end = min(max(end, 0), len(template))
	at := min(max(start, 0), end)
	if template[at:end] == code {
		return nil
	}
	const reach = 80 // how far to look for a byte before taking it for an addition
	origins := make([]int32, len(code))
	for i := range len(code) {
		origins[i] = int32(at)
		near := template[at:min(at+reach, end)]
		if strings.HasPrefix(near, "&") {
			if reference := near[:referenceLength(near)]; strings.HasSuffix(reference, ";") && !strings.HasPrefix(code[i:], reference) {
				at += len(reference)
				continue
			}
		}
		if next := strings.IndexByte(near, code[i]); next == 0 || next > 0 && code[i] > ' ' {
			origins[i] = int32(at + next)
			at += next + 1
		}
	}
	return origins
}

// A Trace leads from code to the template[Start:End] that it was read from.
type Trace struct {
	Start, End int
	Origins    []int32 // what [Origins] returns
}

// At returns the place in the template of an offset in the code, which may be the code's end.
func (t Trace) At(offset int) int {
	switch {
	case t.Origins == nil:
		return t.Start + offset
	case offset < len(t.Origins):
		return int(t.Origins[offset])
	}
	return t.End
}

// IsSpace reports whether r is white space to HTML.
func IsSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' }

// mayCondense is false for printable ASCII with single spaces, such as most class lists.
func mayCondense(text string) bool {
	for i := range len(text) {
		if c := int8(text[i]); c <= ' ' && (c != ' ' || i > 0 && text[i-1] == ' ') {
			return true
		}
	}
	return false
}

// Condense turns each run of white space into one space.
func Condense(text string, isSpace func(rune) bool) string {
	if !mayCondense(text) {
		return text
	}
	out := make([]byte, 0, 128)
	copied := 0 // text[copied:] has not been written yet
	inRun := false
	for i, r := range text {
		space := (r <= ' ' || r >= utf8.RuneSelf) && isSpace(r)
		if space && (inRun || r != ' ') {
			out = append(out, text[copied:i]...)
			if !inRun {
				out = append(out, ' ')
			}
			copied = i + utf8.RuneLen(r)
		}
		inRun = space
	}
	if copied == 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}
