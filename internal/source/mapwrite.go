package source

import (
	"slices"
	"unicode/utf8"
)

// SourceMap returns a version 3 source map for the text. name gives each file's entry in
// "sources". Copied code gets a mapping for every token, as esbuild composes maps by
// taking the nearest mapping and adds no column difference.
func (t Text) SourceMap(name func(*File) string, withContent bool) []byte {
	var files []*File
	mappings := make([]Mapping, 0, len(t.Code)/8)
	tracer := Tracer{text: &t}
	for at := range t.mappedOffsets {
		file, line, column := tracer.Trace(at)
		index := slices.Index(files, file)
		if index < 0 {
			index = len(files)
			files = append(files, file)
		}
		mappings = append(mappings, Mapping{Offset: int32(at), Source: int32(index), Name: -1, Line: int32(line), Column: int32(column)})
	}
	out := append(make([]byte, 0, len(t.Code)+128), `{"version":3,"mappings":"`...)
	out = append(AppendMappings(out, t.Code, mappings), `","names":[],"sources":`...)
	out = appendFiles(out, files, name)
	if withContent {
		out = appendFiles(append(out, `,"sourcesContent":`...), files, func(f *File) string { return f.Content })
	}
	return append(out, '}')
}

func appendFiles(out []byte, files []*File, item func(*File) string) []byte {
	out = append(out, '[')
	for i, f := range files {
		if i > 0 {
			out = append(out, ',')
		}
		out = AppendQuote(out, item(f))
	}
	return append(out, ']')
}

// mappedOffsets yields the start of each token that is copied, and of each line that stands for a place.
func (t Text) mappedOffsets(yield func(int) bool) {
	code := WithScriptLines(t.Code)
	for i, s := range t.spans {
		end := len(code)
		if i+1 < len(t.spans) {
			end = int(t.spans[i+1].at)
		}
		previous := byte('\n')
		for at := int(s.at); at < end && s.file != nil; at++ {
			c := code[at]
			startsToken := c > ' ' && (!isWordByte(c) || !isWordByte(previous)) && (previous <= ' ' && c == '.' || !joins(c))
			if (s.verbatim && startsToken || !s.verbatim && previous == '\n' && c != '\n') && !yield(at) {
				return
			}
			previous = c
		}
	}
}

// joins reports whether c only stands between tokens that have mappings, so that nothing looks it up.
func joins(c byte) bool { return c == ',' || c == ';' || c == '=' || c == '.' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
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
