package source

// A Mapping is one segment of a source map, placed by its offset in the generated code.
type Mapping struct {
	Offset int32
	// Source and Name are indexes into the map's lists, or -1.
	Source, Name int32
	Line, Column int32
}

// DecodeMappings reads the "mappings" of code whose lines end in line feeds, in a map with so many sources.
func DecodeMappings(code string, mappings []byte, sources int) ([]Mapping, error) {
	lines := newLineTable(code)
	list := make([]Mapping, 0, len(mappings)/5)
	var s segment
	for at, line := 0, 0; at < len(mappings); at++ {
		var ok bool
		at, ok = s.read(mappings, at)
		if !ok || s.count >= 4 && (s.fields[1] < 0 || s.fields[1] >= sources) {
			return nil, errBadMappings
		}
		m := Mapping{Source: -1, Name: -1, Line: int32(s.fields[2]), Column: int32(s.fields[3])}
		if s.count >= 4 {
			m.Source = int32(s.fields[1])
		}
		if s.count == 5 {
			m.Name = int32(s.fields[4])
		}
		if s.count > 0 {
			m.Offset = int32(lines.offset(line, s.fields[0]))
			list = append(list, m)
		}
		if at < len(mappings) && mappings[at] == ';' {
			line++
			s.fields[0] = 0
		}
	}
	return list, nil
}

// AppendMappings is the inverse of DecodeMappings. The list must be in the order of the code.
func AppendMappings(out []byte, code string, list []Mapping) []byte {
	lines := newLineTable(WithScriptLines(code))
	var last Mapping
	lastLine, lastColumn := 0, 0
	for i, m := range list {
		line, column := lines.position(int(m.Offset))
		if line == lastLine && i > 0 {
			out = append(out, ',')
		}
		for ; lastLine < line; lastLine++ {
			out = append(out, ';')
			lastColumn = 0
		}
		out = appendVLQ(out, column-lastColumn)
		lastColumn = column
		if m.Source < 0 {
			continue
		}
		out = appendVLQ(out, int(m.Source-last.Source))
		out = appendVLQ(out, int(m.Line-last.Line))
		out = appendVLQ(out, int(m.Column-last.Column))
		if m.Name >= 0 {
			out = appendVLQ(out, int(m.Name-last.Name))
		} else {
			m.Name = last.Name
		}
		last = m
	}
	return out
}
