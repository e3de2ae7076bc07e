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
	decoded, err := DecodeMappings(code, []byte(mappings), len(inputs))
	originals := make([]*lineTable, len(inputs))
	var b Buffer
	for _, m := range decoded {
		next := span{at: m.Offset}
		if m.Source >= 0 {
			if originals[m.Source] == nil {
				originals[m.Source] = newLineTable(inputs[m.Source].Code)
			}
			file, origin := inputs[m.Source].Origin(originals[m.Source].offset(int(m.Line), int(m.Column)))
			next.file, next.origin = file, int32(origin)
		}
		if n := len(b.spans); n == 0 || b.spans[n-1].at <= next.at {
			b.add(next)
		}
	}
	return Text{Code: code, spans: b.spans}, err
}

// A segment is the last one read from some mappings.
type segment struct {
	fields [5]int // the sums so far: column, source, original line, original column, name
	count  int    // how many it held
}

// digitValues has the value of each base64 digit, and -1 for any other byte.
var digitValues = func() (table [256]int8) {
	for c := range table {
		table[c] = int8(strings.IndexByte(base64Digits, byte(c)))
	}
	return table
}()

// read adds the values of the segment at an offset, and returns where its separator or the end is.
func (s *segment) read(mappings []byte, at int) (end int, ok bool) {
	count, bits, shift := 0, 0, uint(0)
	for ; at < len(mappings); at++ {
		digit := int(digitValues[mappings[at]])
		if digit < 0 || count == len(s.fields) || shift > 30 {
			break
		}
		bits |= digit & 31 << shift
		shift += 5
		if digit < 32 {
			sign := -(bits & 1)
			s.fields[count] += (bits>>1 ^ sign) - sign
			count++
			bits, shift = 0, 0
		}
	}
	s.count = count
	return at, shift == 0 && (at == len(mappings) || mappings[at] == ',' || mappings[at] == ';')
}
