package sourcemaps

import (
	"bytes"
	"errors"

	"github.com/esvue/esvue/internal/source"
)

// A Map is a source map whose strings are still in JSON. A map is mostly its sources'
// content, so decoding that would take longer than all the rest.
type Map struct {
	lines                    [][]byte // esbuild puts each field on one
	sources, contents, names [][]byte
	mappings                 []source.Mapping
}

// The lines that change.
const (
	sourcesLine  = `  "sources": [`
	contentsLine = `  "sourcesContent": [`
	mappingsLine = `  "mappings": "`
	namesLine    = `  "names": [`
	separator    = ", "
	listEnd      = "],\n"
	lastListEnd  = "]\n"
	stringEnd    = "\",\n"
)

func between(line []byte, start, end string) ([]byte, bool) {
	line, hasStart := bytes.CutPrefix(line, []byte(start))
	line, hasEnd := bytes.CutSuffix(line, []byte(end))
	return line, hasStart && hasEnd
}

func readMap(code string, content []byte) (m *Map, err error) {
	m = new(Map)
	var encoded []byte
	for line := range bytes.Lines(content) {
		m.lines = append(m.lines, line)
		if list, ok := between(line, sourcesLine, listEnd); ok {
			m.sources = splitList(list)
		} else if list, ok := between(line, contentsLine, listEnd); ok {
			m.contents = splitList(list)
		} else if list, ok := between(line, namesLine, lastListEnd); ok {
			m.names = splitList(list)
		} else if mappings, ok := between(line, mappingsLine, stringEnd); ok {
			encoded = mappings
		}
	}
	if encoded == nil || m.contents != nil && len(m.sources) != len(m.contents) {
		return nil, errors.New("it is not laid out as esbuild's source maps are")
	}
	m.mappings, err = source.DecodeMappings(source.WithScriptLines(code), encoded, len(m.sources))
	return m, err
}

// splitList splits a list of strings and nulls.
func splitList(list []byte) (items [][]byte) {
	for len(list) > 0 {
		end := min(len("null"), len(list))
		if list[0] == '"' {
			end = quotedEnd(list)
		}
		items = append(items, list[:end])
		list = bytes.TrimPrefix(list[end:], []byte(separator))
	}
	return items
}

func quotedEnd(text []byte) int {
	for at := 1; ; at++ {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return len(text)
		}
		at += next
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + 1
		}
	}
}
