package source

import (
	"errors"
	"strings"
)

var errBadMappings = errors.New("malformed source map")

// FromMap returns another tool's output as mapped text. mappings is the field of that name in
// the tool's source map, and inputs holds the text that the tool read for each of its "sources".
// An input may be the zero Text.
func FromMap(code, mappings string, inputs []Text) (Text, error) {
	files := make([]*File, len(inputs)+1)
	cursors := make([]cursor, len(files))
	for i, text := range append([]Text{{Code: code}}, inputs...) {
		files[i], cursors[i] = &File{Content: text.Code}, cursor{text: text.Code}
	}
	var b Buffer
	var fields [5]int
	line := 0
	for group := range strings.SplitSeq(mappings, ";") {
		fields[0] = 0
		for segment := range strings.SplitSeq(group, ",") {
			count, ok := readSegment(segment, &fields)
			if !ok || count >= 4 && (fields[1] < 0 || fields[1] >= len(inputs)) {
				return Text{Code: code}, errBadMappings
			}
			if count == 0 {
				continue
			}
			next := span{at: int32(cursors[0].find(line, fields[0], files[0]))}
			if count >= 4 {
				file, origin := inputs[fields[1]].Origin(cursors[fields[1]+1].find(fields[2], fields[3], files[fields[1]+1]))
				next.file, next.origin = file, int32(origin)
			}
			if n := len(b.spans); n == 0 || b.spans[n-1].at <= next.at {
				b.add(next)
			}
		}
		line++
	}
	return Text{Code: code, spans: b.spans}, nil
}

// readSegment adds a segment's values to fields and returns how many it held.
func readSegment(segment string, fields *[5]int) (count int, ok bool) {
	bits, shift := 0, 0
	for i := range len(segment) {
		digit := strings.IndexByte(base64Digits, segment[i])
		if digit < 0 || count == len(fields) || shift > 30 {
			return 0, false
		}
		bits |= digit & 31 << shift
		if shift += 5; digit < 32 {
			if bits&1 != 0 {
				bits = -(bits &^ 1)
			}
			fields[count] += bits >> 1
			count, bits, shift = count+1, 0, 0
		}
	}
	return count, shift == 0
}

// find moves to a 0-based line and UTF-16 column of file and returns its offset.
func (c *cursor) find(line, column int, file *File) int {
	if line != c.line {
		c.offset, c.line, c.column = file.Offset(line+1, 0), line, 0
	}
	for c.column > max(column, 0) {
		c.offset--
		c.column -= width(c.text[c.offset])
	}
	for c.offset < len(c.text) && c.text[c.offset] != '\n' && (c.column < column || width(c.text[c.offset]) == 0) {
		c.column += width(c.text[c.offset])
		c.offset++
	}
	return c.offset
}
