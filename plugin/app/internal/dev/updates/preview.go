package updates

import (
	"slices"

	"github.com/cespare/xxhash/v2"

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
	for _, reader := range append(readers, t.shown.scanners...) {
		update, result := t.previewFile(compiler, reader, path)
		if !update.IsEmpty() {
			send(update)
		}
		outcome = max(outcome, result)
		if outcome == watch.Unfinished {
			break
		}
	}
	return outcome
}

// previewFile compiles the file at path, which is the one that has changed or is made from that.
func (t *Tracker) previewFile(compiler extension.Compiler, path, changed string) (Update, watch.Outcome) {
	name := paths.Relative(t.root, path)
	if t.shown.components[path] != nil {
		return t.previewComponent(compiler, path, changed)
	}
	if m := t.shown.modules[name]; m != nil && m.script != nil {
		return t.previewScript(compiler, name)
	}
	if t.shown.sheets[name] == nil {
		return Update{}, watch.NeedsBuild
	}
	css, hasExports, err := compiler.Stylesheet(path)
	if err != nil || hasExports {
		return Update{}, watch.NeedsBuild
	}
	return t.previewSheets(map[string]string{name: css})
}

func (t *Tracker) previewScript(compiler extension.Compiler, name string) (Update, watch.Outcome) {
	shown := t.shown.modules[name]
	script, err := compiler.Script(shown.path)
	if err != nil || t.shown.hasNewEdges || t.read(*shown.script).signature() != t.read(script).signature() {
		return Update{}, watch.NeedsBuild
	}
	if script.Code.Code == shown.script.Code.Code {
		return Update{}, watch.Shown
	}
	next := new(*shown)
	next.script = &script
	next.hash = xxhash.Sum64String(script.Code.Code)
	p := t.newPlan(t.shown)
	p.edited = map[string]*module{name: next}
	if !p.replace(name) {
		return Update{}, watch.NeedsBuild
	}
	update := p.update()
	if update.Reload {
		return Update{}, watch.NeedsBuild
	}
	t.shown.modules[name] = next
	return update, watch.Shown
}

func (t *Tracker) previewComponent(compiler extension.Compiler, path, changed string) (Update, watch.Outcome) {
	shown := t.shown.components[path]
	next, err := compiler.Component(path)
	switch {
	case next != nil && countBlocks(next.Descriptor) < countBlocks(shown.Descriptor):
		return Update{}, watch.Unfinished
	case err != nil || len(next.Styles) != len(shown.Styles):
		return Update{}, watch.NeedsBuild
	}
	importsMore := !t.importsTheSame(shown, next)
	if importsMore && !t.addsOnlyKnownImports(shown, next) {
		return Update{}, watch.NeedsBuild
	}
	var components []ComponentUpdate
	p := t.newPlan(t.shown)
	if need := compare(shown, next); need != nothing {
		compiled := p.updateComponent(shown, next, need)
		if compiled == nil {
			return Update{}, watch.NeedsBuild
		}
		components = append(components, *compiled)
	}
	sameStyles := changed == path && slices.EqualFunc(shown.Styles, next.Styles, isSameStyle)
	sheets := map[string]string{}
	for i, block := range next.Styles {
		name := paths.Relative(t.root, path) + component.Part{Kind: component.StylePart, Index: i}.Suffix()
		if block.ModuleName != "" {
			name += "&rules"
		}
		if t.shown.sheets[name] == nil && block.Path != path && block.Path == shown.Styles[i].Path {
			continue // a shared file, which is a sheet of its own
		}
		if sheet := t.shown.sheets[name]; sameStyles && sheet != nil && !sheet.scansOwnFile {
			continue
		}
		sheets[name], err = compiler.Style(next, i)
		if err != nil {
			return Update{}, watch.NeedsBuild
		}
	}
	update, outcome := t.previewSheets(sheets)
	if outcome != watch.Shown {
		return update, outcome
	}
	t.shown.components[path] = next
	update.Components = components
	update.Added = p.added
	if importsMore {
		t.shown.hasNewEdges = true
		return update, watch.NeedsBuild // for the styles of what it now imports
	}
	return update, outcome
}

func isSameStyle(a, b component.Style) bool {
	return a.Text.Code == b.Text.Code && a.Path == b.Path && a.Lang == b.Lang && a.Scoped == b.Scoped && a.ModuleName == b.ModuleName
}

// addsOnlyKnownImports reports whether a component imports all that it did, and otherwise only what
// other modules do. Then its imports resolve, and the pages may have them.
func (t *Tracker) addsOnlyKnownImports(shown, next *extension.Component) bool {
	for _, kind := range scriptParts {
		before, after := t.read(shown.Modules[kind]), t.read(next.Modules[kind])
		isDropped := func(one take) bool { return !one.isBuiltIn() && !after.has(one) }
		isUnknown := func(one take) bool {
			_, isRegistered := t.registered.Load(t.entry(one, next.Modules[kind].Path))
			return !one.isBuiltIn() && !before.has(one) && !isRegistered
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
