package preprocess

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// watch records the files that a tool has read by itself.
func (j *job) watch(result *tool.Result) {
	for _, path := range result.Modules {
		j.pinModule(path)
	}
	for _, path := range append(result.Files, result.Modules...) {
		if result.Volatile {
			j.out.WatchFiles = append(j.out.WatchFiles, path)
		} else {
			_, _ = j.trace.Read(path) // that it cannot be read is a fact too
		}
	}
	for _, glob := range result.Globs {
		j.watchGlob(glob)
	}
}

// watchGlob lists the files that a glob may match, since a watched folder tells only of new and
// removed files, and Tailwind must also see a template gain a class. It goes by extensions alone.
func (j *job) watchGlob(glob tool.Glob) {
	// The callback returns no error: what cannot be listed cannot be watched.
	_ = filepath.WalkDir(glob.Dir+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		path = filepath.Clean(path)
		switch {
		case entry == nil:
		case path == filepath.Clean(glob.Dir):
			j.out.WatchDirs = append(j.out.WatchDirs, path)
		case !entry.IsDir():
			if ext := LangOf(path); strings.HasSuffix(glob.Pattern, "*") || ext != "" && strings.Contains(glob.Pattern, ext) {
				j.out.WatchFiles = append(j.out.WatchFiles, path)
			}
		case entry.Name() == "node_modules" || entry.Name()[0] == '.' || !strings.Contains(glob.Pattern, "/") && !strings.Contains(glob.Pattern, "**"):
			return fs.SkipDir
		default:
			j.out.WatchDirs = append(j.out.WatchDirs, path)
		}
		return nil
	})
}
