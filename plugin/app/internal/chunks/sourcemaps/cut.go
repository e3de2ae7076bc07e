package sourcemaps

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// Within returns the mappings of a range of the script. A nil Map has none.
func (w *Map) Within(start, end int) []source.Mapping {
	if w == nil {
		return nil
	}
	find := func(offset int) int {
		index, _ := slices.BinarySearchFunc(w.mappings, offset, func(m source.Mapping, offset int) int { return cmp.Compare(int(m.Offset), offset) })
		return index
	}
	return w.mappings[find(start):find(end)]
}

// Part returns the map of a file that holds some of the script. mappings have been moved to their
// places in code, and are used up. up leads from the file's folder to the script's.
func (w *Map) Part(code string, mappings []source.Mapping, up string) []byte {
	sources, names := renumbering{numbers: map[int32]int32{}}, renumbering{numbers: map[int32]int32{}}
	for i := range mappings {
		mappings[i].Source = sources.of(mappings[i].Source)
		mappings[i].Name = names.of(mappings[i].Name)
	}
	paths := sources.pick(w.sources)
	for i, quoted := range paths {
		if name := js.Unescape(string(quoted[1 : len(quoted)-1])); up != "." && !strings.Contains(name, ":") {
			paths[i] = source.AppendQuote(nil, path.Join(up, name))
		}
	}
	contents, usedNames := sources.pick(w.contents), names.pick(w.names)
	const bytesPerMapping = 8 // more than most take
	out := make([]byte, 0, sizeOf(paths)+sizeOf(contents)+sizeOf(usedNames)+bytesPerMapping*len(mappings)+256)
	for _, line := range w.lines {
		switch {
		case bytes.HasPrefix(line, []byte(sourcesLine)):
			out = appendList(out, sourcesLine, paths, listEnd)
		case bytes.HasPrefix(line, []byte(contentsLine)):
			out = appendList(out, contentsLine, contents, listEnd)
		case bytes.HasPrefix(line, []byte(namesLine)):
			out = appendList(out, namesLine, usedNames, lastListEnd)
		case bytes.HasPrefix(line, []byte(mappingsLine)):
			out = source.AppendMappings(append(out, mappingsLine...), code, mappings)
			out = append(out, stringEnd...)
		default:
			out = append(out, line...)
		}
	}
	return out
}

// A renumbering numbers the items of a list that a part uses, in the order of their first use.
type renumbering struct {
	numbers map[int32]int32
	used    []int32
}

func (r *renumbering) of(index int32) int32 {
	if index < 0 {
		return index
	}
	number, ok := r.numbers[index]
	if !ok {
		number = int32(len(r.used))
		r.numbers[index] = number
		r.used = append(r.used, index)
	}
	return number
}

func (r *renumbering) pick(list [][]byte) (picked [][]byte) {
	for i := 0; i < len(r.used) && list != nil; i++ { // a map may hold no contents
		picked = append(picked, list[r.used[i]])
	}
	return picked
}

func sizeOf(items [][]byte) (size int) {
	for _, item := range items {
		size += len(item) + len(separator)
	}
	return size
}

func appendList(out []byte, start string, items [][]byte, end string) []byte {
	out = append(out, start...)
	for i, item := range items {
		if i > 0 {
			out = append(out, separator...)
		}
		out = append(out, item...)
	}
	return append(out, end...)
}
