package source

import (
	"encoding/binary"
	"slices"
	"strings"
)

// WithScriptLines ends with a line feed each line that JavaScript, and so esbuild, sees an end to.
// It keeps all offsets.
func WithScriptLines(code string) string {
	if strings.IndexByte(code, "\u2028"[0]) >= 0 {
		code = strings.ReplaceAll(strings.ReplaceAll(code, "\u2028", "  \n"), "\u2029", "  \n")
	}
	return withoutLoneReturns(code)
}

var loneReturns = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

func withoutLoneReturns(text string) string {
	for rest := text; ; {
		at := strings.IndexByte(rest, '\r')
		if at < 0 {
			return text
		}
		rest = rest[at+1:]
		if !strings.HasPrefix(rest, "\n") {
			return loneReturns.Replace(text)
		}
	}
}

// lineStarts appends the offset of each line, and then one past the end of the text.
func lineStarts(starts []int32, text string) []int32 {
	starts = append(slices.Grow(starts, strings.Count(text, "\n")+2), 0)
	for at := 0; at <= len(text); {
		next := strings.IndexByte(text[at:], '\n')
		at += next + 1
		if next < 0 {
			at = len(text) + 1
		}
		starts = append(starts, int32(at))
	}
	return starts
}

// A lineTable converts between offsets and the 0-based lines and UTF-16 columns of source maps.
// It is quickest for a place near the last one, and is not safe for concurrent use.
type lineTable struct {
	text   string
	starts []int32

	line, start, end int // the current line
	plainEnd         int // its first byte that is not ASCII, before which a column is a byte
	at, column       int // the last place at or after plainEnd
}

func newLineTable(text string) *lineTable {
	t := new(lineTable)
	t.reset(text)
	return t
}

func (t *lineTable) reset(text string) {
	*t = lineTable{text: text, starts: lineStarts(t.starts[:0], text)}
	t.enter(0)
}

func (t *lineTable) enter(line int) {
	t.line = line
	t.start, t.end = int(t.starts[line]), int(t.starts[line+1])-1
	t.plainEnd = t.start
	t.at, t.column = t.start, 0
}

// skipPlain moves plainEnd towards an offset for as long as the line is ASCII.
func (t *lineTable) skipPlain(to int) {
	at := t.plainEnd
	for at < to && at+8 <= len(t.text) && binary.LittleEndian.Uint64([]byte(t.text[at:at+8]))&0x8080808080808080 == 0 {
		at += 8
	}
	for at < to && t.text[at] < 0x80 {
		at++
	}
	t.plainEnd = at
	if t.at < at && at < to {
		t.at, t.column = at, at-t.start
	}
}

// position returns the line and column of an offset.
func (t *lineTable) position(offset int) (line, column int) {
	if offset < t.start || offset > t.end {
		line = t.line + 1
		if offset < t.start || offset >= int(t.starts[line+1]) {
			after, _ := slices.BinarySearch(t.starts, int32(offset)+1)
			line = after - 1
		}
		t.enter(line)
	}
	if offset > t.plainEnd {
		t.skipPlain(offset)
	}
	if offset <= t.plainEnd {
		return t.line, offset - t.start
	}
	for ; t.at > offset; t.at-- {
		t.column -= width(t.text[t.at-1])
	}
	for ; t.at < offset; t.at++ {
		t.column += width(t.text[t.at])
	}
	return t.line, t.column
}

// offset is the inverse of position. It clamps a position outside the text.
func (t *lineTable) offset(line, column int) int {
	if line != t.line {
		t.enter(min(max(line, 0), len(t.starts)-2))
	}
	offset := min(t.start+max(column, 0), t.end)
	if offset > t.plainEnd {
		t.skipPlain(offset)
	}
	if offset <= t.plainEnd {
		return offset
	}
	for t.column > column {
		t.at--
		t.column -= width(t.text[t.at])
	}
	for ; t.at < t.end && (t.column < column || width(t.text[t.at]) == 0); t.at++ {
		t.column += width(t.text[t.at])
	}
	return t.at
}

// width returns how many UTF-16 units the character that starts with byte c takes.
func width(c byte) int {
	switch {
	case c >= 0xF0:
		return 2
	case c&0xC0 != 0x80:
		return 1
	}
	return 0
}
