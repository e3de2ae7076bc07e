package source

import (
	"slices"
	"unicode/utf8"
)

// SourceMap returns a version 3 source map for the text. name gives each file's entry in
// "sources". Copied code gets a mapping for every token, as esbuild composes maps by
// taking the nearest mapping and adds no column difference.
func (t Text) SourceMap(name func(*File) string, withContent bool) []byte {
	w := mapWriter{generated: newLineTable(WithScriptLines(t.Code)), out: make([]byte, 0, len(t.Code)+128)}
	w.out = append(w.out, `{"version":3,"mappings":"`...)
	for i, s := range t.spans {
		end := len(t.Code)
		if i+1 < len(t.spans) {
			end = int(t.spans[i+1].at)
		}
		if s.file != nil {
			w.span(s, end)
		}
	}
	w.out = append(w.out, `","names":[],"sources":`...)
	w.list(name)
	if withContent {
		w.out = append(w.out, `,"sourcesContent":`...)
		w.list(func(f *File) string { return f.Content })
	}
	return append(w.out, '}')
}

type mapWriter struct {
	out       []byte
	files     []*File
	originals []*lineTable // one for each file
	generated *lineTable
	line      int    // the generated line that out has reached
	last      [4]int // the previous segment: column, file, original line, original column
}

func (w *mapWriter) list(item func(*File) string) {
	w.out = append(w.out, '[')
	for i, f := range w.files {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.out = AppendQuote(w.out, item(f))
	}
	w.out = append(w.out, ']')
}

func (w *mapWriter) span(s span, end int) {
	index := slices.Index(w.files, s.file)
	if index < 0 {
		index = len(w.files)
		w.files = append(w.files, s.file)
		w.originals = append(w.originals, newLineTable(WithScriptLines(s.file.Content)))
	}
	code := w.generated.text
	previous := byte('\n')
	for at := int(s.at); at < end; at++ {
		c := code[at]
		startsToken := c > ' ' && (!isWordByte(c) || !isWordByte(previous)) && (previous <= ' ' && c == '.' || !joins(c))
		if s.verbatim && startsToken || !s.verbatim && previous == '\n' && c != '\n' {
			w.segment(at, index, s.originAt(at))
		}
		previous = c
	}
}

// joins reports whether c only stands between tokens that have mappings, so that nothing looks it up.
func joins(c byte) bool { return c == ',' || c == ';' || c == '=' || c == '.' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func (w *mapWriter) segment(at, file, origin int) {
	line, column := w.generated.position(at)
	originalLine, originalColumn := w.originals[file].position(origin)
	if last := w.out[len(w.out)-1]; w.line == line && last != '"' {
		w.out = append(w.out, ',')
	}
	for ; w.line < line; w.line++ {
		w.out = append(w.out, ';')
		w.last[0] = 0
	}
	next := [4]int{column, file, originalLine, originalColumn}
	for i, value := range next {
		w.out = appendVLQ(w.out, value-w.last[i])
	}
	w.last = next
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func appendVLQ(out []byte, value int) []byte {
	bits := value << 1
	if value < 0 {
		bits = -value<<1 | 1
	}
	for ; bits >= 32; bits >>= 5 {
		out = append(out, base64Digits[bits&31|32])
	}
	return append(out, base64Digits[bits])
}
