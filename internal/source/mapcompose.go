package source

// Compose makes mappings of code that was made from our texts lead to their origins. inputs has the text
// of each source, or nil for one to leave as it is. indexOf gives the index of a file among the sources.
func Compose(mappings []Mapping, inputs []*Text, indexOf func(*File) int32) {
	var tracer Tracer
	var generated lineTable // of the tracer's text
	var last *File
	var index int32
	for i := range mappings {
		m := &mappings[i]
		if m.Source < 0 || int(m.Source) >= len(inputs) || inputs[m.Source] == nil {
			continue
		}
		if text := inputs[m.Source]; text != tracer.text {
			tracer.Follow(text)
			generated.reset(WithScriptLines(text.Code))
		}
		file, line, column := tracer.Trace(generated.offset(int(m.Line), int(m.Column)))
		if file == nil {
			continue
		}
		if file != last {
			last = file
			index = indexOf(file)
		}
		m.Source, m.Line, m.Column = index, int32(line), int32(column)
	}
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
