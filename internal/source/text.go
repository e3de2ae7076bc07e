package source

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Text is code together with the origin of each part of it. It is immutable.
// Text{Code: s} is text that no user wrote.
type Text struct {
	Code  string
	spans []span // by position; each lasts until the next
}

type span struct {
	file     *File // nil for generated code with no origin
	at       int32 // offset in Code
	origin   int32 // offset in file
	verbatim bool  // bytes correspond one to one; otherwise all stand for origin
}

// originAt returns the origin of a position inside the span.
func (s span) originAt(offset int) int {
	if !s.verbatim {
		return int(s.origin)
	}
	return min(int(s.origin)+offset-int(s.at), len(s.file.Content))
}

// spanIndex returns the index of the span that holds offset, or -1.
func (t Text) spanIndex(offset int) int {
	return sort.Search(len(t.spans), func(i int) bool { return int(t.spans[i].at) > offset }) - 1
}

// Origin returns where the byte at offset came from. Generated code counts as coming
// from the nearest code before it, or else after it. The file is nil if no part has an origin.
func (t Text) Origin(offset int) (*File, int) { return t.originIn(t.spanIndex(offset), offset) }

func (t Text) originIn(index, offset int) (*File, int) {
	for i := index; i >= 0; i-- {
		if s := t.spans[i]; s.file != nil {
			if i < index {
				offset = int(t.spans[i+1].at)
			}
			return s.file, s.originAt(offset)
		}
	}
	for _, s := range t.spans[index+1:] {
		if s.file != nil {
			return s.file, int(s.origin)
		}
	}
	return nil, 0
}

// IsWritten reports whether the byte at offset is one that a user wrote, and not generated.
func (t Text) IsWritten(offset int) bool {
	i := t.spanIndex(offset)
	return i >= 0 && t.spans[i].verbatim
}

// Errorf returns a diagnostic for a range of the text, placed where that range came from.
func (t Text) Errorf(start, end int, format string, args ...any) Diagnostic {
	file, from := t.Origin(start)
	if file == nil {
		return Diagnostic{Message: fmt.Sprintf(format, args...)}
	}
	to := from
	if last, offset := t.Origin(end - 1); end > start && last == file {
		to = offset + 1
	}
	return file.Errorf(from, to, format, args...)
}

// CheckEncoding returns an error at the first byte of a range that is not UTF-8, and would be garbled.
func (t Text) CheckEncoding(start, end int) error {
	if utf8.ValidString(t.Code[start:end]) {
		return nil
	}
	for offset, r := range t.Code[start:end] {
		if at := start + offset; r == utf8.RuneError && !strings.HasPrefix(t.Code[at:end], "\uFFFD") {
			return t.Errorf(at, at+1, "the file is not valid UTF-8").WithHint("Save it as UTF-8.")
		}
	}
	return nil
}

// Slice returns a part of the text.
func (t Text) Slice(start, end int) Text {
	var b Buffer
	b.copySpans(t, start, end)
	return Text{Code: t.Code[start:end], spans: b.spans}
}

// An Edit replaces the bytes from Start to End. Start equals End for an insertion.
type Edit struct {
	Start, End int
	Text       string
}

// Edit returns the text with edits applied. They must not overlap, and are sorted in place;
// insertions at one offset keep their order. New text maps to the start of what it replaces.
func (t Text) Edit(edits []Edit) Text {
	if len(edits) == 0 {
		return t
	}
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	size := len(t.Code)
	for _, e := range edits {
		size += len(e.Text) - (e.End - e.Start)
	}
	b := Buffer{spans: make([]span, 0, len(t.spans)+2*len(edits))}
	b.Grow(size)
	at := 0
	for _, e := range edits {
		b.Copy(t, at, e.Start)
		b.WriteFor(t, e.Start, e.Text)
		at = e.End
	}
	b.Copy(t, at, len(t.Code))
	return b.Text()
}
