package preprocess

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// noteReads adds to the trace what a tool has read by itself.
func (j *job) noteReads(reads tool.Reads) {
	for _, path := range reads.Files {
		if paths.IsStylesheet(path) {
			_, _ = j.trace.Read(path) // a url() may start from it; that it cannot be read is a fact too
		} else {
			j.trace.Note(files.Query{Rule: files.Digest, Name: path})
		}
	}
	for _, query := range reads.Queries {
		j.trace.Note(query)
	}
	for _, glob := range reads.Globs {
		j.noteGlob(glob)
	}
}

// noteGlob notes the files that a glob may match, going by their extensions, and the folders where more may appear.
func (j *job) noteGlob(glob tool.Glob) {
	root := filepath.Clean(glob.Dir)
	recursive := strings.Contains(glob.Pattern, "/") || strings.Contains(glob.Pattern, "**")
	// The callback returns no error: the tool cannot list that folder either.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		path = filepath.Clean(path)
		switch {
		case path == root:
			j.trace.Note(files.Query{Rule: files.Listing, Name: path})
		case !entry.IsDir():
			if ext := LangOf(path); strings.HasSuffix(glob.Pattern, "*") || ext != "" && strings.Contains(glob.Pattern, ext) {
				j.trace.Note(files.Query{Rule: files.Digest, Name: path})
			}
		case entry.Name() == "node_modules" || entry.Name() == ".git" || path == j.config.Hooks.OutDir || !recursive:
			return fs.SkipDir
		default:
			j.trace.Note(files.Query{Rule: files.Listing, Name: path})
		}
		return nil
	})
}
