package preprocess

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/style"
)

// mostProbes bounds the files that are looked for to spare a source map: one for each URL in each partial's folder.
const mostProbes = 10_000

// rebase makes each relative URL of a tool's output lead from the input's folder. A partial may mean
// a URL from its own folder or from the input's, and partialFirst decides where both hold the file.
func (j *job) rebase(css source.Text, partialFirst bool) source.Text {
	references := slices.DeleteFunc(style.References(css), style.Reference.IsRemote)
	if len(references) == 0 {
		return css
	}
	home := filepath.Dir(j.in.Path)
	dirs := []string{home}
	for _, partial := range j.trace.Loaded() {
		dirs = append(dirs, filepath.Dir(partial))
	}
	dirs = slices.Compact(dirs)
	if !j.sourceMaps && len(references)*len(dirs) > mostProbes {
		j.wantsMaps = true
		return css
	}
	var edits []source.Edit
	for _, r := range references {
		name := r.RelativePath()
		if !partialFirst && j.holders(name, home) != nil {
			continue
		}
		var holders []string
		if file, _ := css.Origin(r.Start); j.sourceMaps && file != nil && !j.isComputedInSass(r, file) {
			holders = j.holders(name, filepath.Dir(file.Path))
		}
		if holders == nil {
			holders = j.holders(name, dirs...)
		}
		// A map tells which partial has written the URL, or where to report it.
		j.wantsMaps = j.wantsMaps || len(holders) > 1 || holders == nil && j.leadsNowhere(r, home)
		if holders != nil && holders[0] != home {
			edits = append(edits, r.Move(holders[0], home))
		}
	}
	return css.Edit(edits)
}

// leadsNowhere reports whether a URL that is no file's relative path names none under an alias or in a package either.
func (j *job) leadsNowhere(r style.Reference, home string) bool {
	name, _ := r.Split()
	if strings.HasPrefix(name, "/") {
		return false // the server may have it
	}
	found, _ := j.trace.Find(files.Exact, name, home)
	return found == nil
}

// isComputedInSass reports whether a URL came from a variable. Vite moves only those that a partial spells out.
func (j *job) isComputedInSass(r style.Reference, partial *source.File) bool {
	spelled := func(quote string) bool { return strings.Contains(partial.Content, "("+quote+r.URL) }
	return (j.lang == "scss" || j.lang == "sass") && !slices.ContainsFunc([]string{"", `"`, "'"}, spelled)
}

// holders returns the folders from which a relative URL leads to a file: one for each such file.
func (j *job) holders(relative string, dirs ...string) (holders []string) {
	if relative == "" {
		return nil
	}
	var found []string
	for _, dir := range dirs {
		file := filepath.Join(dir, relative)
		if paths, _ := j.trace.Find(files.Path, file, ""); paths != nil && !slices.Contains(found, file) {
			found = append(found, file)
			holders = append(holders, dir)
		}
	}
	return holders
}
