package stylesheet

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/style"
)

// inlinesImports reports whether the sheets that the unit imports become part of it.
func (j *job) inlinesImports() bool {
	switch u := j.unit; {
	case j.config.Hooks.Rules.Imports != ImportsAsScoping:
		return j.config.Hooks.Rules.Imports == ImportsInlined
	case u.Scoped || u.Module:
		return j.config.Scoping.Imports
	}
	return j.config.Runner.RunsPostCSS(j.unit.Path) // Tailwind must see a @layer beside its @tailwind
}

// inlineSources replaces the imports of CSS by the imported files as their own languages give them.
func (j *job) inlineSources(css source.Text, mark func(path string) string) (source.Text, error) {
	return j.inline(css, j.unit.Path, &j.Sheet, mark, func(target link) (Sheet, error) {
		file, err := j.read(target.Path)
		if err == nil {
			err = style.CheckNesting(file.Text())
		}
		if err != nil {
			return Sheet{}, err
		}
		out, err := j.config.Runner.Language(preprocess.Input{Text: file.Text(), Path: file.Path, Lang: preprocess.LangOf(file.Path)})
		return Sheet{CSS: out.Text, Warnings: out.Warnings, WatchFiles: out.WatchFiles, WatchDirs: out.WatchDirs}, err
	})
}

// selfContained returns a sheet with all that it imports or composes in it, each compiled on its own.
func (p *pass) selfContained(u unit, sheet Sheet) (Sheet, error) {
	var imports source.Buffer
	for _, composed := range p.composedFiles(sheet) {
		rule := style.Reference{URL: "./" + filepath.Base(composed.Path) + "?" + moduleParameter}
		imports.Write("@import ", rule.Move(filepath.Dir(composed.Path), filepath.Dir(u.Path)).Text, ";\n")
	}
	imports.Append(sheet.CSS)
	sheet.Composed = nil
	sheet.Warnings = slices.Clip(sheet.Warnings) // other modules share them
	css, err := p.inline(imports.Text(), u.Path, &sheet, nil, func(target link) (Sheet, error) {
		_, imported, err := p.compileFile(p.fileUnit(target.Path, target.Suffix), nil)
		return imported, err
	})
	sheet.CSS = css
	return sheet, err
}

// maxImports bounds the sheets in one. A few files that import each other under conditions can multiply without end.
const maxImports = 20_000

// An inliner writes a sheet with the sheets that it imports in place of their @import rules.
type inliner struct {
	*pass
	load func(target link) (Sheet, error)
	mark func(path string) string // may be nil; returns what to write where the rules of another file start
	into *Sheet                   // gets the warnings and watch lists

	out, front source.Buffer
	open       []string        // the files being written, from the outermost
	done       map[string]bool // a file is written once under the same conditions
	errors     source.Diagnostics
}

func (p *pass) inline(css source.Text, path string, into *Sheet, mark func(string) string, load func(link) (Sheet, error)) (source.Text, error) {
	if !strings.Contains(css.Code, "@import") {
		return css, nil
	}
	n := inliner{pass: p, load: load, mark: mark, into: into, done: map[string]bool{}}
	n.write(style.HoistImports(css), path, "")
	n.front.Append(n.out.Text())
	return style.HoistImports(n.front.Text()), n.errors.Err()
}

// write writes the CSS of the file at path. conditions names the at-rules that it stands in.
func (n *inliner) write(css source.Text, path, conditions string) {
	n.open = append(n.open, path)
	dir, home := filepath.Dir(path), filepath.Dir(n.open[0])
	at := 0
	for _, r := range style.References(css) {
		target, inlined := n.importedSheet(css, r, path)
		if inlined {
			n.out.Copy(css, at, r.RuleStart)
			n.writeImport(css, r, target, conditions)
			at = r.RuleEnd
			continue
		}
		spelling := css.Code[r.Start:r.End]
		if name := r.RelativePath(); dir != home && name != "" && (name[0] == '.' || exists(filepath.Join(dir, name))) {
			spelling = r.Move(dir, home).Text
		}
		if r.Import && conditions != "" { // it cannot stay in an at-rule
			n.out.Copy(css, at, r.RuleStart)
			n.front.WriteFor(css, r.Start, "@import "+spelling+strings.TrimSuffix(css.Code[r.End:r.RuleEnd], ";")+";\n")
			at = r.RuleEnd
			continue
		}
		n.out.Copy(css, at, r.Start)
		n.out.WriteFor(css, r.Start, spelling)
		at = r.End
	}
	n.out.Copy(css, at, len(css.Code))
	n.open = n.open[:len(n.open)-1]
}

// importedSheet returns the file that a reference imports, if that is a style sheet of ours.
func (n *inliner) importedSheet(css source.Text, r style.Reference, path string) (link, bool) {
	if !r.Import || r.IsRemote() {
		return link{}, false
	}
	target, ok := n.resolve(r.URL, path, api.ResolveCSSImportRule)
	if !ok && !n.config.Runner.RunsPostCSS(n.open[0]) { // a PostCSS plugin may know other places
		n.into.watch([]string{expectedPath(r.URL, path)}, nil)
		n.errors.Add(css.Errorf(r.Start, r.End, "Could not resolve %q", r.URL))
	}
	return target, ok && n.isSheet(target)
}

func (n *inliner) writeImport(css source.Text, r style.Reference, target link, outer string) {
	preludes := r.Conditions(css)
	conditions := outer + strings.Join(preludes, "")
	if slices.Contains(n.open, target.Path) || n.done[target.Path+conditions] || len(n.errors) > 0 {
		return
	}
	n.done[target.Path+conditions] = true
	if n.out.Len() > source.MaxFileSize || len(n.open) > source.MaxDepth || len(n.done) > maxImports {
		n.errors.Add(css.Errorf(r.Start, r.End, "the imports pass the limit of %d MiB, %d levels or %d sheets", source.MaxFileSize>>20, source.MaxDepth, maxImports))
		return
	}
	imported, err := n.load(target)
	n.into.watch(append(slices.Clip(imported.WatchFiles), target.Path), imported.WatchDirs)
	n.into.Warnings = append(n.into.Warnings, imported.Warnings...)
	if err == nil {
		err = style.CheckStructure(imported.CSS) // a block left open would take in the importer's rules
	}
	if err != nil {
		n.errors.Add(err)
		return
	}
	for _, prelude := range slices.Backward(preludes) {
		n.out.WriteFor(css, r.RuleStart, prelude+" {\n")
	}
	n.writeMark(target.Path)
	n.write(style.HoistImports(style.Detached(imported.CSS)), target.Path, conditions)
	n.writeMark(n.open[len(n.open)-1])
	n.out.Write("\n", strings.Repeat("}\n", len(preludes)))
}

func (n *inliner) writeMark(path string) {
	if n.mark != nil {
		n.out.Write(n.mark(path))
	}
}
