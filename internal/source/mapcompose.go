package source

import (
	"bytes"

	"golang.org/x/sync/errgroup"
)

// A Composition rewrites a map of code that was made from our texts, so that it leads to their origins.
type Composition struct {
	inputs []*Text
	kept   []int         // the new index of each input that is left as it is
	places map[*File]int // the new index of each origin
}

// NewComposition takes the text of each of a map's "sources", or nil for one to leave as it is.
// place gives the new index of an input that is left, if file is nil, or else of a file that it came from.
func NewComposition(inputs []*Text, place func(input int, file *File) int) *Composition {
	c := &Composition{inputs: inputs, kept: make([]int, len(inputs)), places: map[*File]int{}}
	for i, text := range inputs {
		if text == nil {
			c.kept[i] = place(i, nil)
			continue
		}
		var last *File
		for _, s := range text.spans {
			if s.file != nil && s.file != last {
				last = s.file
				c.places[s.file] = place(i, s.file)
			}
		}
	}
	return c
}

// Rewrite returns the new "mappings" in parts, which it works out in parallel.
func (c *Composition) Rewrite(mappings []byte) ([][]byte, error) {
	const partSize = 128 << 10
	parts := make([][]byte, len(mappings)/partSize+1)
	var work errgroup.Group
	var sums segment // each field is relative to the segment before, so a part needs the sums up to its start
	for i := range parts {
		end := len(mappings)
		if next := bytes.IndexAny(mappings[min(partSize, end):], ",;"); next >= 0 && i < len(parts)-1 {
			end = partSize + next
		}
		part, start := mappings[:end], sums
		work.Go(func() (err error) {
			parts[i], err = (&composer{Composition: c}).rewrite(part, start)
			return err
		})
		mappings = mappings[end:]
		for at, ok := 0, len(mappings) > 0; ok && at < len(part); at++ {
			at, ok = sums.read(part, at)
		}
	}
	return parts, work.Wait()
}

// A composer rewrites one part.
type composer struct {
	*Composition
	Tracer
	generated lineTable // of the tracer's text

	placed *File // the last file that was looked up in places
	place  int
}

// rewrite replaces the source, line and column of each segment. The other fields stay as they are.
func (c *composer) rewrite(mappings []byte, in segment) (out []byte, err error) {
	var last [3]int
	var ok bool
	if in.hasSource {
		last, ok = c.origin(&in)
		if !ok {
			return nil, errBadMappings
		}
	}
	out = make([]byte, 0, len(mappings)+len(mappings)/4)
	for at := 0; at < len(mappings); at++ {
		column, name := in.fields[0], in.fields[4]
		at, ok = in.read(mappings, at)
		if !ok {
			return nil, errBadMappings
		}
		if in.count > 0 {
			out = appendVLQ(out, in.fields[0]-column)
		}
		if in.count >= 4 {
			next, ok := c.origin(&in)
			if !ok {
				return nil, errBadMappings
			}
			out = appendVLQ(appendVLQ(appendVLQ(out, next[0]-last[0]), next[1]-last[1]), next[2]-last[2])
			last = next
		}
		if in.count == 5 {
			out = appendVLQ(out, in.fields[4]-name)
		}
		if at < len(mappings) {
			out = append(out, mappings[at])
		}
	}
	return out, nil
}

// origin returns the new source, line and column of a segment.
func (c *composer) origin(s *segment) (position [3]int, ok bool) {
	input, line, column := s.fields[1], s.fields[2], s.fields[3]
	if input < 0 || input >= len(c.inputs) {
		return position, false
	}
	if c.inputs[input] == nil {
		return [3]int{c.kept[input], line, column}, true
	}
	if c.text != c.inputs[input] {
		c.Follow(c.inputs[input])
		c.generated.reset(WithScriptLines(c.text.Code))
	}
	file, line, column := c.Trace(c.generated.offset(line, column))
	if file != c.placed {
		c.placed = file
		c.place = c.places[file]
	}
	return [3]int{c.place, line, column}, file != nil
}

// A Tracer gives the origins of a text as source maps count them. It is quickest for offsets that ascend.
type Tracer struct {
	text *Text
	span int

	file   *File
	lines  *lineTable
	tables map[*File]*lineTable
}

// Follow starts on a text.
func (t *Tracer) Follow(text *Text) {
	t.text = text
	t.span = 0
}

// Trace is Text.Origin with a line and a column, which start at 0.
func (t *Tracer) Trace(offset int) (file *File, line, column int) {
	file, offset = t.originAt(offset)
	if file == nil {
		return nil, 0, 0
	}
	if file != t.file {
		if t.tables == nil {
			t.tables = map[*File]*lineTable{}
		}
		if t.tables[file] == nil {
			t.tables[file] = newLineTable(WithScriptLines(file.Content))
		}
		t.file = file
		t.lines = t.tables[file]
	}
	line, column = t.lines.position(offset)
	return file, line, column
}

// originAt is Text.Origin, but looks first where the last offset was and just after it.
func (t *Tracer) originAt(offset int) (*File, int) {
	spans := t.text.spans
	for i := t.span; i < min(t.span+3, len(spans)) && int(spans[i].at) <= offset; i++ {
		if i+1 == len(spans) || offset < int(spans[i+1].at) {
			t.span = i
			return t.text.originIn(i, offset)
		}
	}
	index := t.text.spanIndex(offset)
	t.span = max(index, 0)
	return t.text.originIn(index, offset)
}
