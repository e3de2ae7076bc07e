package preprocess

import (
	"path/filepath"

	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/node"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// findPackage returns one of the project's npm packages, or nil.
func (j *job) findPackage(name string) *files.Package {
	return j.snapshot.Package(name, j.config.Root, filepath.Dir(j.in.Path))
}

// inNode returns the recipe for running a script of the Node worker on a package.
func (j *job) inNode(script string, p *files.Package, options any) recipe {
	return recipe{toolID: p.ID(), options: options, run: func() (*tool.Result, error) {
		return j.runNode(node.Task{Script: script, Options: options, Serve: j.serve}, p)
	}}
}

func (j *job) runNode(task node.Task, p *files.Package) (*tool.Result, error) {
	j.node.Pin(p.Dir, p.Version)
	for path := range j.modules.Range {
		j.pinModule(path.(string))
	}
	task.Package, task.Code, task.Path, task.SourceMap = p.Dir, j.entry.Code, j.in.Path, j.sourceMaps
	return j.node.Run(task)
}

// pinModule sees to it that Node is restarted when a script that it has loaded changes.
func (j *job) pinModule(path string) {
	j.modules.Store(path, true)
	var content string
	if file, err := j.snapshot.Trace().Read(path); err == nil {
		content = file.Content
	}
	j.node.Pin(path, content)
}

func (j *job) serve(call node.Call) ([]node.File, error) {
	paths, err := j.trace.Find(files.Rule(call.Rule), call.Name, call.From...)
	found := make([]node.File, len(paths))
	for i, path := range paths {
		found[i].Path = path
		if found[i].Code, err = j.code(path); err != nil {
			break
		}
	}
	return found, err
}
