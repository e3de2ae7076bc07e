package preprocess

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"path/filepath"
	"sync"

	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
	"github.com/esvue/esvue/plugin/internal/replay"
)

//go:embed js/*.js
var scriptFiles embed.FS

var toolScript = sync.OnceValue(func() node.Script { return node.Join("preprocess", scriptFiles, replay.Scripts) })

// A task is one run of a tool in Node.
type task struct {
	Tool      string `json:"tool"`    // the name of a file in js/
	Package   string `json:"package"` // the tool's folder
	Code      string `json:"code"`
	Path      string `json:"path"`
	SourceMap bool   `json:"sourceMap"`
	Options   any    `json:"options"`
	Build     int64  `json:"build"` // its number
	// RecordsReads has js/reads.js watch the tool.
	RecordsReads bool `json:"recordsReads"`

	inHost bool // it runs in the process of Hooks.PostCSSHost, and not in the pool
	find   func(files.Query) ([]servedFile, error)
}

// A servedFile answers a query for an import.
type servedFile struct {
	Path   string `json:"path"`
	Code   string `json:"code"`
	Syntax string `json:"syntax,omitempty"`
}

// findPackage returns one of the project's npm packages, or nil.
func (j *job) findPackage(name string) *paths.Package {
	return j.snapshot.Package(name, j.config.Root, filepath.Dir(j.in.Path))
}

// inNode returns the recipe for running a tool from its package.
func (j *job) inNode(t task, p *paths.Package) recipe {
	t.find = j.findFiles
	return recipe{toolID: files.ID(p), task: t, run: func() (*tool.Result, error) { return j.runNode(t, p) }}
}

// runNode runs a task. A fault in the input is in the result, and is not an error.
func (j *job) runNode(t task, p *paths.Package) (*tool.Result, error) {
	result := &tool.Result{}
	err := j.call(t, p, result)
	if thrown, ok := errors.AsType[*node.Error](err); ok {
		return &tool.Result{Error: &tool.Message{Text: t.Tool + ": " + thrown.Message}}, nil
	}
	if err != nil {
		return nil, j.nodeFuse.Blow(err)
	}
	if t.RecordsReads {
		// A plugin keeps state from one build to the next, as Tailwind does with classes that are no longer used.
		j.firstPostCSS.CompareAndSwap(0, j.number)
		result.Private = result.Private || j.firstPostCSS.Load() != j.number
	}
	return result, nil
}

func (j *job) call(t task, p *paths.Package, result *tool.Result) error {
	if t.inHost {
		host, err := j.config.Hooks.PostCSSHost()
		if host == nil {
			return cmp.Or(err, errors.New("the PostCSS config changed during the build"))
		}
		return host.Call(j.request(t, p), result)
	}
	j.readsChecked.Do(j.dropOutdatedReads)
	j.node.Pin(p.Dir, p.Version)
	return j.node.Call(j.request(t, p), result, j.nodeFuse.Err)
}

func (j *job) request(t task, p *paths.Package) node.Request {
	t.Package = p.Dir
	t.Code = j.entry.Code
	t.Path = j.in.Path
	t.SourceMap = j.sourceMaps
	if !t.inHost { // whose answers are recorded by their tasks
		t.Build = j.number
	}
	return node.Request{
		Script: toolScript(), Function: "run", Params: t, About: t.Tool + " on " + j.relative(t.Path),
		Serve: func(name string, params json.RawMessage) (any, error) {
			if name == "read" {
				var queries []files.Query
				err := json.Unmarshal(params, &queries)
				j.addSharedReads(queries)
				return nil, err
			}
			var query files.Query
			if err := json.Unmarshal(params, &query); err != nil {
				return nil, err
			}
			return t.find(query)
		},
	}
}

func (j *job) findFiles(query files.Query) ([]servedFile, error) {
	matches, err := j.trace.Find(query.Rule, query.Name, query.Dirs)
	if err != nil {
		return nil, err
	}
	var found []servedFile
	for _, path := range matches {
		code, err := j.code(path)
		if err != nil {
			return nil, err
		}
		found = append(found, servedFile{Path: path, Code: code})
	}
	return found, nil
}
