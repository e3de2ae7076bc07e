package chunks

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A metafile is the part of esbuild's that we read.
type metafile struct {
	Inputs  map[string]input
	Outputs map[string]outputFile
}

type input struct{ Imports []edge }

// readMetafile keeps the imports of an input that is listed twice, which json.Unmarshal would not. Once a
// rebuild has added a module, esbuild lists each stylesheet that a script imports again, with no imports.
func readMetafile(text string) (*metafile, error) {
	m, decoder := &metafile{Inputs: map[string]input{}}, json.NewDecoder(strings.NewReader(text))
	readInput := func(name string) error {
		var listed input
		err := decoder.Decode(&listed)
		if len(m.Inputs[name].Imports) == 0 {
			m.Inputs[name] = listed
		}
		return err
	}
	err := readMembers(decoder, func(name string) error {
		switch name {
		case "inputs":
			return readMembers(decoder, readInput)
		case "outputs":
			return decoder.Decode(&m.Outputs)
		}
		return decoder.Decode(new(json.RawMessage))
	})
	if err != nil {
		return nil, fmt.Errorf("reading esbuild's metafile: %w", err)
	}
	return m, nil
}

// readMembers reads an object, and has readValue decode the value of each member.
func readMembers(decoder *json.Decoder, readValue func(name string) error) error {
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); err == nil {
			name, _ := key.(string)
			err = readValue(name)
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	return err
}

type outputFile struct {
	EntryPoint string
	Imports    []edge
	Exports    []string
	Inputs     map[string]struct{}
}

const importRule = "import-rule"

type edge struct {
	Path, Kind string
	External   bool
}

func (e edge) isLazy() bool { return !e.External && e.Kind == "dynamic-import" }
func (e edge) isStatic() bool {
	return !e.External && e.Kind != "dynamic-import" && e.Kind != "file-loader"
}

// chunks maps each entry point, lazy ones included, to its script.
func (m *metafile) chunks() map[string]string {
	chunks := map[string]string{}
	for path, output := range m.Outputs {
		if output.EntryPoint != "" {
			chunks[output.EntryPoint] = path
		}
	}
	return chunks
}

// outsideImports returns the requests of the import statements that the outputs still hold.
func (m *metafile) outsideImports() []string {
	var requests []string
	for _, output := range m.Outputs {
		for _, e := range output.Imports {
			if e.External && e.Kind == "import-statement" {
				requests = append(requests, e.Path)
			}
		}
	}
	slices.Sort(requests)
	return requests
}

// sharedChunks returns the scripts that a script imports, directly or not.
func (m *metafile) sharedChunks(script string) []string {
	found, seen := []string{script}, map[string]bool{script: true}
	for i := 0; i < len(found); i++ {
		for _, e := range m.Outputs[found[i]].Imports {
			if e.isStatic() && !seen[e.Path] {
				found, seen[e.Path] = append(found, e.Path), true
			}
		}
	}
	return found[1:]
}

// sheetsByEntry returns the stylesheets that each entry point needs, in the order of their imports.
// Those of the main entry are in no other list. Without splitting, those of lazy imports end its list.
func (m *metafile) sheetsByEntry(isSheet func(string) bool, splitting bool) map[string][]string {
	inBundle := map[string]bool{}
	for path, output := range m.Outputs {
		if !isCSSOutput(path) {
			for input := range output.Inputs {
				inBundle[input] = true
			}
		}
	}
	lists := map[string][]string{}
	var inMain, seen map[string]bool
	var lazy []string
	var visit func(entry, module string)
	visit = func(entry, module string) {
		seen[module] = true
		for _, e := range m.Inputs[module].Imports {
			switch {
			case e.isLazy():
				lazy = append(lazy, e.Path)
			case !e.isStatic() || seen[e.Path] || inMain[e.Path]:
			case !isSheet(e.Path):
				visit(entry, e.Path)
			case e.Kind == importRule || inBundle[module] || inBundle[e.Path] || isOwnBlock(e.Path): // else its module was shaken out
				visit(entry, e.Path)
			}
		}
		if isSheet(module) {
			lists[entry] = append(lists[entry], module)
		}
	}
	seen = map[string]bool{}
	visit(entryFile, entryFile)
	for i := 0; !splitting && i < len(lazy); i++ {
		if !seen[lazy[i]] {
			visit(entryFile, lazy[i])
		}
	}
	inMain = seen
	for entry := range m.chunks() {
		if seen = (map[string]bool{}); entry != entryFile {
			visit(entry, entry)
		}
	}
	return lists
}

// A group is a run of stylesheets that every entry point takes whole or not at all.
type group struct {
	sheets []string
	owner  string // the first entry point that takes it
	output string
}

// groupSheets cuts lists of stylesheets into the fewest groups that keep each list's order.
func groupSheets(lists map[string][]string) (all []*group, byEntry map[string][]*group) {
	// A neighbour is "" at the end of a list, or where lists disagree.
	before, after := map[string]string{}, map[string]string{}
	note := func(neighbours map[string]string, sheet, neighbour string) {
		if known, ok := neighbours[sheet]; ok && known != neighbour {
			neighbour = ""
		}
		neighbours[sheet] = neighbour
	}
	for _, list := range lists {
		padded := slices.Concat([]string{""}, list, []string{""})
		for i, sheet := range list {
			note(before, sheet, padded[i])
			note(after, sheet, padded[i+2])
		}
	}
	byEntry = map[string][]*group{}
	byFirst := map[string]*group{}
	for _, entry := range slices.Sorted(maps.Keys(lists)) {
		for list := lists[entry]; len(list) > 0; {
			length := 1
			for length < len(list) && after[list[length-1]] == list[length] && before[list[length]] == list[length-1] {
				length++
			}
			if byFirst[list[0]] == nil {
				byFirst[list[0]] = &group{sheets: list[:length], owner: entry}
				all = append(all, byFirst[list[0]])
			}
			byEntry[entry], list = append(byEntry[entry], byFirst[list[0]]), list[length:]
		}
	}
	return all, byEntry
}
