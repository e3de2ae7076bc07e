package source

import (
	"slices"
	"strings"
)

// A Buffer builds a Text by appending. The zero value is ready to use.
type Buffer struct {
	code  strings.Builder
	spans []span
}

// Grow makes room for n more bytes.
func (b *Buffer) Grow(n int) { b.code.Grow(n) }

// GrowSpans makes room for n more changes of origin.
func (b *Buffer) GrowSpans(n int) { b.spans = slices.Grow(b.spans, n) }

// Len returns the number of bytes written.
func (b *Buffer) Len() int { return b.code.Len() }

// Write appends generated code that has no origin.
func (b *Buffer) Write(code ...string) {
	if n := len(b.spans); n > 0 && b.spans[n-1].file != nil {
		b.add(span{at: int32(b.Len())})
	}
	for _, s := range code {
		b.code.WriteString(s)
	}
}

// WriteFor appends generated code that stands for the byte at offset in t.
func (b *Buffer) WriteFor(t Text, offset int, code string) {
	if code == "" {
		return
	}
	next := span{at: int32(b.Len())}
	if i := t.spanIndex(offset); i >= 0 {
		next.file, next.origin = t.spans[i].file, int32(t.spans[i].originAt(offset))
	}
	b.add(next)
	b.code.WriteString(code)
}

// Copy appends a range of t, keeping its origins.
func (b *Buffer) Copy(t Text, start, end int) {
	if start < end {
		b.copySpans(t, start, end)
		b.code.WriteString(t.Code[start:end])
	}
}

// Append appends all of t, keeping its origins.
func (b *Buffer) Append(t Text) { b.Copy(t, 0, len(t.Code)) }

// Text returns what has been written. The buffer must not be used afterwards.
func (b *Buffer) Text() Text { return Text{Code: b.code.String(), spans: b.spans} }

func (b *Buffer) copySpans(t Text, start, end int) {
	i := t.spanIndex(start)
	var first span
	if i >= 0 {
		first = t.spans[i]
		first.origin = int32(first.originAt(start))
	}
	first.at = int32(b.Len())
	b.add(first)
	for _, s := range t.spans[i+1:] {
		if int(s.at) >= end {
			break
		}
		s.at += int32(b.Len() - start)
		b.spans = append(b.spans, s)
	}
}

// add appends a span, replacing one that would be left empty.
func (b *Buffer) add(s span) {
	if n := len(b.spans); n > 0 && b.spans[n-1].at == s.at {
		b.spans[n-1] = s
		return
	}
	b.spans = append(b.spans, s)
}
