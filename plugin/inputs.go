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

	answers               []answer
	watchFiles, watchDirs []string
	warnings              source.Diagnostics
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
	return in.read(specifier, filepath.Dir(in.path), in.session.resolveSource)
}

// Types implements component.Files.
func (in *inputs) Types(specifier, importer string) (*source.File, error) {
	return in.read(specifier, filepath.Dir(importer), in.session.resolveTypes)
}

func (in *inputs) read(specifier, dir string, resolve func(specifier, dir string) (string, bool)) (file *source.File, err error) {
	record := answer{ask: func(next *inputs) { _, _ = next.read(specifier, dir, resolve) }}
	if paths.IsRelative(specifier) { // a new file there could be found, or be found first
		in.watchDirs = append(in.watchDirs, filepath.Dir(filepath.Join(dir, specifier)))
	}
	if path, ok := resolve(specifier, dir); ok {
		in.watchFiles = append(in.watchFiles, path)
		file, err = disk.ReadFile(path)
	} else {
		err = fmt.Errorf("could not resolve %q", specifier)
	}
	if record.failed = err != nil; err == nil {
		record.path, record.content = file.Path, file.Content
	}
	in.answers = append(in.answers, record)
	return file, err
}

// Template implements component.Files.
func (in *inputs) Template(text source.Text, path, lang string) (source.Text, error) {
	output, err := in.session.runner.Template(preprocess.Input{Text: text, Path: path, Lang: lang})
	in.watchFiles, in.watchDirs = append(in.watchFiles, output.WatchFiles...), append(in.watchDirs, output.WatchDirs...)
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

// resolveSource spares the common src="./file.ext" esbuild's resolver, which is slow when a plugin calls it.
func (s *session) resolveSource(specifier, dir string) (path string, ok bool) {
	if path = filepath.Join(dir, specifier); paths.IsRelative(specifier) && isRegularFile(path) {
		return path, true
	}
	return s.resolve(specifier, dir)
}
