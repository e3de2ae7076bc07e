package chunks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/tdewolff/parse/v2"
	jsonlexer "github.com/tdewolff/parse/v2/json"
)

// A metafile is the part of esbuild's that we read.
type metafile struct {
	inputs  map[string]input
	outputs map[string]outputFile
}

type input struct {
	imports []edge
	format  string // "esm", "cjs" or ""
}

type outputFile struct {
	entryPoint string
	imports    []edge
	shares     []share // in the order of the file
}

// A share is how much of an output one input makes up.
type share struct {
	name  string
	bytes int
}

type edge struct {
	path, kind, original string
	external             bool
}

// The kinds of edge.
const (
	importRule      = "import-rule"
	importStatement = "import-statement"
	dynamicImport   = "dynamic-import"
	fileLoader      = "file-loader"
)

// readMetafile goes by tokens. json.Unmarshal takes several times as long, loses the order of an
// output's inputs, and forgets the imports of a stylesheet, which a rebuild lists a second time without them.
func readMetafile(text string) (*metafile, error) {
	m := &metafile{inputs: map[string]input{}, outputs: map[string]outputFile{}}
	r := &jsonReader{parser: jsonlexer.NewParser(parse.NewInputString(text))}
	r.members(func(section string) {
		r.members(func(name string) {
			if section == "outputs" {
				m.outputs[name] = r.output()
				return
			}
			listed := r.input()
			if len(m.inputs[name].imports) == 0 {
				m.inputs[name] = listed
			}
		})
	})
	if err := r.parser.Err(); err != nil && err != io.EOF || r.failed { //nolint:errorlint // the parser does not wrap it
		return nil, fmt.Errorf("esbuild's metafile is not as expected: %w", err)
	}
	return m, nil
}

// A jsonReader reads one value with each call.
type jsonReader struct {
	parser *jsonlexer.Parser
	failed bool

	kind    jsonlexer.GrammarType
	token   []byte
	pending bool // the token has been looked at, and is still to be read
}

func (r *jsonReader) next() jsonlexer.GrammarType {
	if !r.pending {
		r.kind, r.token = r.parser.Next()
	}
	r.pending = false
	r.failed = r.failed || r.kind == jsonlexer.ErrorGrammar
	return r.kind
}

// until reports whether a value comes before the end of an object or array.
func (r *jsonReader) until(end jsonlexer.GrammarType) bool {
	r.pending = r.next() != end && !r.failed
	return r.pending
}

func (r *jsonReader) members(read func(name string)) {
	r.failed = r.next() != jsonlexer.StartObjectGrammar || r.failed
	for r.until(jsonlexer.EndObjectGrammar) {
		read(r.string())
	}
}

func (r *jsonReader) string() string {
	r.next()
	var value string
	if bytes.IndexByte(r.token, '\\') >= 0 {
		r.failed = json.Unmarshal(r.token, &value) != nil || r.failed
		return value
	}
	if r.kind != jsonlexer.StringGrammar {
		return string(r.token)
	}
	return string(r.token[1 : len(r.token)-1])
}

func (r *jsonReader) skip() {
	switch r.next() {
	case jsonlexer.StartObjectGrammar:
		for r.until(jsonlexer.EndObjectGrammar) {
			r.skip()
		}
	case jsonlexer.StartArrayGrammar:
		for r.until(jsonlexer.EndArrayGrammar) {
			r.skip()
		}
	}
}

func (r *jsonReader) input() (in input) {
	r.members(func(field string) {
		switch field {
		case "imports":
			in.imports = r.edges()
		case "format":
			in.format = r.string()
		default:
			r.skip()
		}
	})
	return in
}

func (r *jsonReader) output() (out outputFile) {
	r.members(func(field string) {
		switch field {
		case "imports":
			out.imports = r.edges()
		case "entryPoint":
			out.entryPoint = r.string()
		case "inputs":
			r.members(func(name string) { out.shares = append(out.shares, r.share(name)) })
		default:
			r.skip()
		}
	})
	return out
}

func (r *jsonReader) share(name string) share {
	s := share{name: name}
	r.members(func(field string) {
		if field == "bytesInOutput" {
			s.bytes, _ = strconv.Atoi(r.string()) // a wrong size fails the checks of the cut
		} else {
			r.skip()
		}
	})
	return s
}

func (r *jsonReader) edges() (edges []edge) {
	r.next()
	for r.until(jsonlexer.EndArrayGrammar) {
		var e edge
		r.members(func(field string) {
			switch field {
			case "path":
				e.path = r.string()
			case "kind":
				e.kind = r.string()
			case "original":
				e.original = r.string()
			case "external":
				e.external = r.string() == "true"
			default:
				r.skip()
			}
		})
		edges = append(edges, e)
	}
	return edges
}
