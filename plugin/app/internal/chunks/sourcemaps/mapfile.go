package sourcemaps

import (
	"bytes"

	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/source"
)

// A mapFile is a source map whose strings are still in JSON. A map is mostly its sources'
// content, so decoding it would take longer than all the rest.
type mapFile struct {
	lines             [][]byte // esbuild puts each field on one
	sources, contents [][]byte
	names             [][]byte
	files             []*source.File // in place of the contents that are nil
	mappings          []byte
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

func readMap(content []byte) (m mapFile, ok bool) {
	for line := range bytes.Lines(content) {
		m.lines = append(m.lines, line)
		if list, ok := between(line, sourcesLine, listEnd); ok {
			m.sources = splitList(list)
		} else if list, ok := between(line, contentsLine, listEnd); ok {
			m.contents = splitList(list)
		} else if list, ok := between(line, namesLine, lastListEnd); ok {
			m.names = splitList(list)
		} else if mappings, ok := between(line, mappingsLine, stringEnd); ok {
			m.mappings = mappings
		}
	}
	return m, m.mappings != nil && (m.contents == nil || len(m.sources) == len(m.contents))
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

// write returns the map with its mappings rewritten, which goes on while the sources are quoted.
func (m *mapFile) write(rewrite func(mappings []byte) ([][]byte, error)) ([]byte, error) {
	var mappings [][]byte
	var work errgroup.Group
	work.Go(func() (err error) {
		mappings, err = rewrite(m.mappings)
		return err
	})
	out := make([]byte, 0, m.roomNeeded())
	for _, line := range m.lines {
		switch {
		case bytes.HasPrefix(line, []byte(sourcesLine)):
			out = appendList(out, sourcesLine, m.sources, listEnd)
		case bytes.HasPrefix(line, []byte(contentsLine)):
			out = append(m.appendContents(append(out, contentsLine...)), listEnd...)
		case bytes.HasPrefix(line, []byte(mappingsLine)):
			if err := work.Wait(); err != nil {
				return nil, err
			}
			out = append(out, mappingsLine...)
			for _, part := range mappings {
				out = append(out, part...)
			}
			out = append(out, stringEnd...)
		default:
			out = append(out, line...)
		}
	}
	return out, nil
}

// roomNeeded errs on the high side, as memory that is never touched costs nothing.
func (m *mapFile) roomNeeded() (size int) {
	for _, line := range m.lines {
		size += len(line)
	}
	for _, file := range m.files {
		if file != nil {
			size += len(file.Content)
		}
	}
	return size + len(m.mappings)/2
}

func (m *mapFile) appendContents(out []byte) []byte {
	for i, content := range m.contents {
		if i > 0 {
			out = append(out, separator...)
		}
		out = append(out, content...)
		if content == nil {
			out = source.AppendQuote(out, m.files[i].Content)
		}
	}
	return out
}
