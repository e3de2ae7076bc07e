package updates

import (
	"path/filepath"
	"slices"

	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/sfc"
)

// maxReaders is how many files are compiled one by one. A build compiles more in parallel.
const maxReaders = 8

// Preview sends what a change to a file does to the pages, as far as it can tell without a build.
func (t *Tracker) Preview(path string, send func(Update)) (outcome watch.Outcome) {
	defer func() {
		if recover() != nil {
			outcome = watch.NeedsBuild // which reports it, and must not be kept from that by the end of the program
		}
	}()
	compiler := t.currentCompiler()
	if t.shown == nil || compiler == nil {
		return watch.NeedsBuild
	}
	readers := slices.Compact(slices.Sorted(slices.Values(t.shown.readers[path])))
	if len(readers) == 0 || t.shown.needsBuild[path] {
		outcome = watch.NeedsBuild
	}
	if at := slices.Index(readers, path); at > 0 { // first, as the others may be as slow as Tailwind
		readers[0], readers[at] = path, readers[0]
	}
	if len(readers) > maxReaders {
		return watch.NeedsBuild
	}
	if t.shown.components[path] == nil || t.shown.isWatched[path] {
		compiler.Refresh() // not for a component that only the plugin reads, as looking for PostCSS's config again takes as long as the rest
	}
	if ending := filepath.Ext(path); ending != ".js" && ending != ".ts" { // UnoCSS reads those only if told to, and then the build will do
		readers = append(readers, t.shown.scanners...)
	}
	for _, reader := range readers {
		p := t.newPlan(t.shown)
		result := p.previewFile(compiler, reader, path)
		if result == watch.Shown && !p.update.IsEmpty() {
			send(p.update)
		}
		outcome = max(outcome, result)
		if outcome == watch.Unfinished {
			break
		}
	}
	if t.shown.hasNewEdges {
		return max(outcome, watch.NeedsBuild) // for the styles of what a component now imports
	}
	return outcome
}

// previewFile compiles the file at path, which is the one that has changed or is made from that.
func (p *plan) previewFile(compiler extension.Compiler, path, changed string) watch.Outcome {
	name := paths.Relative(p.root, path)
	if p.shown.components[path] != nil {
		return p.previewComponent(compiler, path, changed)
	}
	if m := p.shown.modules[name]; m != nil && m.script != nil {
		return p.previewScript(compiler, name)
	}
	if p.shown.sheets[name] == nil {
		return watch.NeedsBuild
	}
	css, hasExports, err := compiler.Stylesheet(path)
	if err != nil || hasExports {
		return watch.NeedsBuild
	}
	return p.previewSheets(map[string]string{name: css})
}

func (p *plan) previewScript(compiler extension.Compiler, name string) watch.Outcome {
	shown := p.shown.modules[name]
	script, err := compiler.Script(shown.path)
	if err != nil || p.shown.hasNewEdges || p.read(*shown.script).signature() != p.read(script).signature() {
		return watch.NeedsBuild
	}
	if script.Code.Code == shown.script.Code.Code {
		return watch.Shown
	}
	next := new(*shown)
	next.script = &script
	p.edited = map[string]*module{name: next}
	isHot := p.replace(name) && p.finish()
	if !isHot {
		return watch.NeedsBuild
	}
	p.shown.modules[name] = next
	return watch.Shown
}

func (p *plan) previewComponent(compiler extension.Compiler, path, changed string) watch.Outcome {
	shown := p.shown.components[path]
	next, err := compiler.Component(path)
	switch {
	case next != nil && countBlocks(next.Descriptor) < countBlocks(shown.Descriptor):
		return watch.Unfinished
	case err != nil || len(next.Styles) != len(shown.Styles):
		return watch.NeedsBuild
	}
	importsMore := !p.importsTheSame(shown, next)
	if importsMore && !p.addsOnlyKnownImports(shown, next) {
		return watch.NeedsBuild
	}
	need := compare(shown, next)
	isHot := need == nothing || p.updateComponent(shown, next, need)
	if !isHot {
		return watch.NeedsBuild
	}
	sameStyles := changed == path && slices.EqualFunc(shown.Styles, next.Styles, isSameStyle)
	sheets := map[string]string{}
	for i, block := range next.Styles {
		name := paths.Relative(p.root, path) + component.Part{Kind: component.StylePart, Index: i}.Suffix()
		if block.ModuleName != "" {
			name += "&rules"
		}
		if p.shown.sheets[name] == nil && block.Path != path && block.Path == shown.Styles[i].Path {
			continue // a shared file, which is a sheet of its own
		}
		if sheet := p.shown.sheets[name]; sameStyles && sheet != nil && !sheet.scansOwnFile {
			continue
		}
		sheets[name], err = compiler.Style(next, i)
		if err != nil {
			return watch.NeedsBuild
		}
	}
	outcome := p.previewSheets(sheets)
	if outcome == watch.Shown {
		p.shown.components[path] = next
		p.shown.hasNewEdges = p.shown.hasNewEdges || importsMore
	}
	return outcome
}

func isSameStyle(a, b component.Style) bool {
	return a.Text.Code == b.Text.Code && a.Path == b.Path && a.Lang == b.Lang && a.Scoped == b.Scoped && a.ModuleName == b.ModuleName
}

// addsOnlyKnownImports reports whether a component imports all that it did, and otherwise only what
// other modules do. Then its imports resolve, and the pages may have them.
func (t *Tracker) addsOnlyKnownImports(shown, next *extension.Component) bool {
	known := map[string]bool{}
	for _, m := range t.shown.modules {
		if m.script == nil || m.owner != nil && isUnlinked(*m.script, m.owner.Component) {
			continue
		}
		for _, one := range t.read(*m.script).takes {
			known[t.entry(one, m.script.Path)] = true
		}
	}
	for _, kind := range scriptParts {
		before, after := t.read(shown.Modules[kind]), t.read(next.Modules[kind])
		wasThere, isKept := before.index(), after.index()
		isDropped := func(one take) bool { return !one.isBuiltIn() && !isKept(one) }
		isUnknown := func(one take) bool {
			return !one.isBuiltIn() && !wasThere(one) && !known[t.entry(one, next.Modules[kind].Path)]
		}
		if slices.ContainsFunc(before.takes, isDropped) || slices.ContainsFunc(after.takes, isUnknown) {
			return false
		}
	}
	return true
}

func countBlocks(d *sfc.Descriptor) int {
	count := len(d.Styles) + len(d.CustomBlocks)
	for _, block := range []*sfc.Block{d.Template, d.Script, d.ScriptSetup} {
		if block != nil {
			count++
		}
	}
	return count
}
