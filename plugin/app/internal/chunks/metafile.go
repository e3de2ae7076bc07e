package chunks

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// A metafile is the part of esbuild's that we read.
type metafile struct {
	inputs  map[string]input
	outputs map[string]outputFile
}

type input struct {
	Imports []edge
	Format  string // "esm", "cjs" or ""
}

type outputFile struct {
	EntryPoint string
	Imports    []edge
	Inputs     members[share] // in the order of the file
}

// A share is how much of an output one input makes up.
type share struct {
	BytesInOutput int `json:"bytesInOutput"`
}

type edge struct {
	Path, Kind, Original string
	External             bool
}

// The kinds of edge.
const (
	importRule      = "import-rule"
	importStatement = "import-statement"
	dynamicImport   = "dynamic-import"
	fileLoader      = "file-loader"
)

func readMetafile(text string) (*metafile, error) {
	var read struct {
		Inputs  members[input]
		Outputs map[string]outputFile
	}
	if err := json.Unmarshal([]byte(text), &read); err != nil {
		return nil, fmt.Errorf("esbuild's metafile is not as expected: %w", err)
	}
	m := &metafile{inputs: make(map[string]input, len(read.Inputs)), outputs: read.Outputs}
	for _, in := range read.Inputs {
		if len(m.inputs[in.name].Imports) == 0 { // a rebuild lists a stylesheet a second time, without its imports
			m.inputs[in.name] = in.value
		}
	}
	return m, nil
}

// members holds those of a JSON object in order, also if a name is repeated.
type members[T any] []member[T]

type member[T any] struct {
	name  string
	value T
}

func (all *members[T]) UnmarshalJSON(object []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var next member[T]
		name, _ := decoder.Token() // the object has been checked
		next.name, _ = name.(string)
		err = decoder.Decode(&next.value)
		*all = append(*all, next)
	}
	return err
}
