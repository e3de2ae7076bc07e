package preprocess

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/style"
)

// rebase makes each relative URL of a tool's output lead from the input's folder. A partial may mean
// a URL from its own folder or from the input's, and partialFirst decides where both hold the file.
func (j *job) rebase(css source.Text, partialFirst bool) source.Text {
	references := slices.DeleteFunc(style.References(css), style.Reference.IsRemote)
	if len(references) == 0 {
		return css
	}
	partials := j.trace.Loaded()
	if !j.sourceMaps {
		css = j.anchor(css, references, partials)
	}
	home := filepath.Dir(j.in.Path)
	dirs := []string{home}
	for _, partial := range partials {
		if dir := filepath.Dir(partial); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	var edits []source.Edit
	for _, r := range references {
		name := r.RelativePath()
		if len(dirs) == 1 || name == "" {
			continue
		}
		holders := j.holders(name, dirs)
		if len(holders) == 0 || holders[0] == home && !partialFirst {
			continue
		}
		dir := holders[0]
		if file, _ := css.Origin(r.Start); len(holders) > 1 && file != nil {
			j.wantsMaps = true
			own := filepath.Dir(file.Path)
			if j.holders(name, []string{own}) != nil && !j.isComputedInSass(r, file) {
				dir = own
			}
		}
		if dir != home {
			edits = append(edits, r.Move(dir, home))
		}
	}
	return css.Edit(edits)
}

// isComputedInSass reports whether a URL came from a variable. Vite moves only those that a partial spells out.
func (j *job) isComputedInSass(r style.Reference, partial *source.File) bool {
	spelled := func(quote string) bool { return strings.Contains(partial.Content, "("+quote+r.URL) }
	return (j.lang == "scss" || j.lang == "sass") && !slices.ContainsFunc([]string{"", `"`, "'"}, spelled)
}

// holders returns the folders from which a relative URL leads to a file: one for each such file.
func (j *job) holders(relative string, dirs []string) (holders []string) {
	var found []string
	for _, dir := range dirs {
		file := filepath.Join(dir, relative)
		if paths, _ := j.trace.Find(files.Path, file); paths != nil && !slices.Contains(found, file) {
			found = append(found, file)
			holders = append(holders, dir)
		}
	}
	return holders
}

// anchor maps references to where their text was written. That is enough of a source map to place
// the commonest error in a tool's output, which is a URL that leads nowhere.
func (j *job) anchor(css source.Text, references []style.Reference, partials []string) source.Text {
	const most = 200 // each costs a search of every input
	var b source.Buffer
	inputs := append([]string{""}, partials...)
	for _, r := range references[:min(len(references), most)] {
		for _, input := range inputs {
			text, _ := j.text(input)
			if at := strings.Index(text.Code, r.URL); at >= 0 {
				b.Copy(css, b.Len(), r.Start)
				b.WriteFor(text, at, css.Code[r.Start:r.End])
				break
			}
		}
	}
	b.Copy(css, b.Len(), len(css.Code))
	return b.Text()
}
