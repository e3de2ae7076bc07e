package sourcemaps

import (
	"math"

	"github.com/esvue/esvue/internal/source"
)

// An Insertion is code that has taken the place of a range of a script.
type Insertion struct {
	Start, End int // of that range
	NewEnd     int
	// Mappings have offsets in the new script, and lead to the source that the range led to.
	Mappings []source.Mapping
	Names    []string
}

// spliced returns the mappings of the script once some insertions are made.
func (w *Map) spliced(insertions []Insertion) []source.Mapping {
	count := len(w.mappings)
	for _, in := range insertions {
		count += len(in.Mappings)
	}
	all, names := make([]source.Mapping, 0, count), map[string]int32{}
	done, shift := 0, 0
	keep := func(end int) {
		for _, m := range w.Within(done, end) {
			m.Offset += int32(shift)
			all = append(all, m)
		}
	}
	for _, in := range insertions {
		keep(in.Start)
		done = in.End
		shift = in.NewEnd - in.End
		replaced := w.Within(in.Start, in.End)
		if len(replaced) == 0 {
			continue
		}
		for _, m := range in.Mappings {
			m.Source = replaced[0].Source
			if m.Name >= 0 {
				m.Name = w.addName(names, in.Names[m.Name])
			}
			all = append(all, m)
		}
	}
	keep(math.MaxInt32)
	return all
}

// addName returns the index of a name, which it adds to the map unless it is among those added.
func (w *Map) addName(added map[string]int32, name string) int32 {
	index, ok := added[name]
	if !ok {
		index = int32(len(w.names))
		added[name] = index
		w.names = append(w.names, source.AppendQuote(nil, name))
	}
	return index
}
