package updates

import (
	"slices"
	"strconv"

	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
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
	if t.shown == nil || t.compiler == nil {
		return watch.NeedsBuild
	}
	readers := slices.Compact(slices.Sorted(slices.Values(t.shown.readers[path])))
	if len(readers) == 0 || t.shown.isFixed[path] {
		outcome = watch.NeedsBuild
	}
	if at := slices.Index(readers, path); at > 0 { // first, as the others may be as slow as Tailwind
		readers[0], readers[at] = path, readers[0]
	}
	if len(readers) > maxReaders {
		return watch.NeedsBuild
	}
	t.compiler.Refresh()
	for _, reader := range readers {
		preview := t.previewStylesheet
		if t.shown.components[reader] != nil {
			preview = t.previewComponent
		}
		update, result := preview(reader)
		if !update.IsEmpty() {
			send(update)
		}
		if outcome = max(outcome, result); outcome == watch.Unfinished {
			break
		}
	}
	return outcome
}

func (t *Tracker) previewStylesheet(path string) (Update, watch.Outcome) {
	css, hasExports, err := t.compiler.Stylesheet(path)
	if err != nil || hasExports {
		return Update{}, watch.NeedsBuild
	}
	return t.previewSheets(map[string]string{paths.Relative(t.root, path): css})
}

func (t *Tracker) previewComponent(path string) (Update, watch.Outcome) {
	shown := t.shown.components[path]
	next, err := t.compiler.Component(path)
	switch {
	case next != nil && countBlocks(next.Descriptor) < countBlocks(shown.Descriptor):
		return Update{}, watch.Unfinished
	case err != nil || len(next.Styles) != len(shown.Styles) || !t.importsTheSame(shown, next):
		return Update{}, watch.NeedsBuild
	}
	changed, ok := t.compare(shown, next)
	if !ok {
		return Update{}, watch.NeedsBuild
	}
	sheets := map[string]string{}
	for i, block := range next.Styles {
		name := paths.Relative(t.root, path) + "?style=" + strconv.Itoa(i)
		if block.ModuleName != "" {
			name += "&rules"
		}
		if t.shown.sheets[name] == nil && block.Path != path && block.Path == shown.Styles[i].Path {
			continue // a shared file, which is a sheet of its own
		}
		if sheets[name], err = t.compiler.Style(next, i); err != nil {
			return Update{}, watch.NeedsBuild
		}
	}
	update, outcome := t.previewSheets(sheets)
	if outcome == watch.Shown {
		if t.shown.components[path] = next; changed != nil {
			update.Components = []ComponentUpdate{*changed}
		}
	}
	return update, outcome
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

// importsTheSame reports whether a component can be linked as it was. If not,
// a build must say whether the imports resolve, and what they add to the page.
func (t *Tracker) importsTheSame(a, b *extension.Component) bool {
	same := func(a, b extension.Script, generated bool) bool {
		return a.Code.Code == b.Code.Code || t.linker.read(a, generated).signature() == t.linker.read(b, generated).signature()
	}
	return same(a.MainModule, b.MainModule, true) && same(a.TemplateModule, b.TemplateModule, true) && same(a.ScriptModule, b.ScriptModule, false)
}
