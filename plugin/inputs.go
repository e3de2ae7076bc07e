package plugin

import (
	"fmt"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess"
)

// inputs gives a component what it reads besides its own file, and records each question with
// its answer. A later build asks them again, and keeps the component if every answer is the same.
type inputs struct {
	session *session
	path    string
	types   *typeFiles

	answers               []answer
	watchFiles, watchDirs []string
	warnings              source.Diagnostics
}

// newInputs returns the inputs of a component that is compiled on its own, outside a build.
func (s *session) newInputs(path string) *inputs {
	return &inputs{session: s, path: path, types: new(typeFiles)}
}

type answer struct {
	ask           func(*inputs)
	path, content string
	failed        bool
}

// repeat asks the questions that were asked of earlier, and reports whether the answers still hold.
func (in *inputs) repeat(earlier *inputs) bool {
	for i, then := range earlier.answers {
		then.ask(in)
		if now := in.answers[i]; then.failed || now.failed || now.path != then.path || now.content != then.content {
			return false
		}
	}
	return true
}

// Source implements component.Files.
func (in *inputs) Source(specifier string) (*source.File, error) {
	return in.read(specifier, filepath.Dir(in.path), (*inputs).findSource)
}

// Types implements component.Files.
func (in *inputs) Types(specifier, importer string) (*source.File, error) {
	return in.read(specifier, filepath.Dir(importer), (*inputs).findTypes)
}

// A foundFile is the outcome of a request. The path is empty if it did not resolve.
type foundFile struct {
	path string
	file *source.File
	err  error
}

func (in *inputs) read(specifier, dir string, find func(*inputs, string, string) foundFile) (*source.File, error) {
	if paths.IsRelative(specifier) { // a new file there could be found, or be found first
		in.watchDirs = append(in.watchDirs, filepath.Dir(filepath.Join(dir, specifier)))
	}
	found := find(in, specifier, dir)
	if found.path == "" {
		found.err = fmt.Errorf("could not resolve %q", specifier)
	} else {
		in.watchFiles = append(in.watchFiles, found.path)
	}
	record := answer{ask: func(next *inputs) { _, _ = next.read(specifier, dir, find) }, path: found.path}
	// A request that leads nowhere can be harmless, as for the type of one prop, and then is an answer like any other.
	record.failed = found.path != "" && found.err != nil
	if found.err == nil {
		record.content = found.file.Content
	}
	in.answers = append(in.answers, record)
	return found.file, found.err
}

// findSource spares the common src="./file.ext" esbuild's resolver, which is slow when a plugin calls it.
func (in *inputs) findSource(specifier, dir string) foundFile {
	if path := filepath.Join(dir, specifier); paths.IsRelative(specifier) && paths.IsFile(path) {
		return readFound(path)
	}
	if path, ok := in.session.resolve(specifier, dir); ok {
		return readFound(path)
	}
	return foundFile{}
}

func readFound(path string) foundFile {
	file, err := disk.ReadFile(path)
	return foundFile{path, file, err}
}

// findTypes remembers its answers, as the components of a library all import from the same few files.
func (in *inputs) findTypes(specifier, dir string) foundFile {
	return in.types.byRequest.Get([2]string{specifier, dir}, func() foundFile {
		path := in.resolveTypes(specifier, dir)
		if path == "" {
			return foundFile{}
		}
		return in.types.byPath.Get(path, func() foundFile { return readFound(path) })
	})
}

// Template implements component.Files.
func (in *inputs) Template(text source.Text, path, lang string) (source.Text, error) {
	output, err := in.session.runner.Template(preprocess.Input{Text: text, Path: path, Lang: lang})
	in.watchFiles = append(in.watchFiles, output.WatchFiles...)
	in.watchDirs = append(in.watchDirs, output.WatchDirs...)
	in.warnings = append(in.warnings, output.Warnings...)
	in.answers = append(in.answers, answer{
		ask:     func(next *inputs) { _, _ = next.Template(text, path, lang) },
		content: output.Text.Code, failed: err != nil,
	})
	return output.Text, err
}

// resolve asks esbuild for the file that an import in dir would load.
func (s *session) resolve(specifier, dir string) (path string, ok bool) {
	result := s.build.Resolve(specifier, api.ResolveOptions{ResolveDir: dir, Kind: api.ResolveJSImportStatement})
	return result.Path, len(result.Errors) == 0 && !result.External && result.Namespace == "file"
}
