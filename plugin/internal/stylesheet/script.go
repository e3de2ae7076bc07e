package stylesheet

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A scriptWriter writes the CSS of a sheet as a Sheet of runtime/sheet.js. Assets and imported
// sheets become JavaScript imports, so the build emits, shares and watches them as usual.
type scriptWriter struct {
	*pass
	unit           unit
	imports, parts source.Buffer
	links          linkList
	pieces         int
	missing        []string // files to watch for
	errors         source.Diagnostics
	warnings       source.Diagnostics
}

func (p *pass) script(args api.OnLoadArgs, u unit, sheet Sheet) api.OnLoadResult {
	w := scriptWriter{pass: p, unit: u}
	for _, path := range sheet.Composed {
		w.importSheet(rulesOf(path, true), nil)
	}
	w.write(sheet.CSS)
	if err := w.errors.Err(); err != nil {
		return p.failure(Sheet{WatchFiles: w.missing}, err)
	}
	code := &w.imports
	code.Write("import { url, scriptURL } from \"esvue:style-sheet\"\n")
	code.WriteFor(u.Text, 0, "export function sheet() {\n  return [\n")
	code.Append(w.parts.Text())
	code.Write("  ]\n}\n")
	if !u.isFile {
		code.Write(p.deliver(u), exportsOf(u, sheet))
	}
	result := p.emitter.Result(args, code.Text(), api.LoaderJS)
	result.PluginData, result.Warnings = w.links, messages.From(p.emitter.Root, w.warnings.Err())
	return result
}

// write cuts the CSS into pieces at each @import that the build resolves.
func (w *scriptWriter) write(css source.Text) {
	start := 0
	var edits []source.Edit // relative to start
	for _, r := range style.References(css) {
		if r.IsRemote() {
			continue
		}
		kind := api.ResolveCSSURLToken
		if r.Import {
			kind = api.ResolveCSSImportRule
		}
		target, ok := w.resolve(r.URL, w.unit.Path, kind)
		switch {
		case !ok:
			w.missing = append(w.missing, expectedPath(r.URL, w.unit.Path))
			w.errors.Add(css.Errorf(r.Start, r.End, "Could not resolve %q", r.URL))
		case target.External || !r.Import:
			url := target.Path + target.Suffix
			if !target.External {
				url = w.links.add(target)
				w.imports.Write("import ", w.lastName(), " from ")
				w.imports.WriteFor(css, r.Start, source.Quote(url)+"\n")
			}
			r.Start, r.End = r.Start-start, r.End-start
			edits = append(edits, r.Replace(url))
		case !w.isSheet(target):
			w.errors.Add(css.Errorf(r.Start, r.End, "cannot inject %q, which does not load as a style sheet", r.URL))
		default:
			w.piece(css.Slice(start, r.RuleStart).Edit(edits))
			w.importSheet(rulesOf(target.Path, hasParameter(target.Suffix, moduleParameter)), r.Conditions(css))
			start, edits = r.RuleEnd, nil
		}
	}
	w.piece(css.Slice(start, len(css.Code)).Edit(edits))
}

func linkName(index int) string { return "link" + strconv.Itoa(index) }

func (w *scriptWriter) lastName() string { return linkName(len(w.links) - 1) }

func (w *scriptWriter) importSheet(target link, conditions []string) {
	specifier := w.links.add(target)
	w.imports.Write("import { sheet as ", w.lastName(), " } from ", source.Quote(specifier), "\n")
	for i, condition := range conditions {
		conditions[i] = source.Quote(condition)
	}
	w.parts.Write("    { sheet: ", w.lastName(), ", conditions: [", strings.Join(conditions, ", "), "] },\n")
}

// piece writes CSS that imports no local sheet.
func (w *scriptWriter) piece(css source.Text) {
	if strings.TrimSpace(css.Code) == "" {
		return
	}
	id := w.hash(w.unit.name + "\x00" + strconv.Itoa(w.pieces))
	w.pieces++
	printed := w.printer.print(id, css.Code)
	addMessages(&w.errors, printed.errors, css)
	if !paths.InPackage(w.unit.Path) { // where esbuild is quiet too
		addMessages(&w.warnings, printed.warnings, css)
	}
	code := printed.code
	if code == "" {
		return
	}
	w.parts.Write("    { id: ", source.Quote(id), ", css: ")
	at := 0
	for _, r := range style.References(source.Text{Code: code}) {
		if i, ok := w.links.index(r.URL); ok {
			w.parts.WriteFor(css, 0, source.Quote(code[at:r.Start]))
			w.parts.Write(" + url(", linkName(i), w.baseArgument(w.links[i]), ") + ")
			at = r.End
		}
	}
	w.parts.WriteFor(css, 0, source.Quote(code[at:]))
	w.parts.Write(" },\n")
}

// baseArgument returns the URL that an asset's own is relative to. With no public path esbuild
// makes it relative to the script, but a <style> would read it relative to the page.
func (l *Loader) baseArgument(asset link) string {
	options := l.build.InitialOptions
	if loader, _ := l.hostLoader(asset.Path); options.PublicPath != "" || l.config.Delivery == Server || loader == api.LoaderDataURL {
		return ""
	}
	if l.hasImportMeta() {
		return ", import.meta.url"
	}
	return ", scriptURL"
}

func (l *Loader) probeImportMeta() bool {
	options := l.build.InitialOptions
	if options.Format != api.FormatESModule && (options.Format != api.FormatDefault || options.Platform != api.PlatformNeutral) {
		return false
	}
	result := api.Transform("import.meta", api.TransformOptions{Target: options.Target, Engines: options.Engines, Supported: options.Supported})
	return len(result.Errors)+len(result.Warnings) == 0
}

// addMessages places esbuild's messages about css where the user wrote it.
func addMessages(list *source.Diagnostics, messages []api.Message, css source.Text) {
	lines := &source.File{Content: css.Code}
	for _, message := range messages {
		at := cmp.Or(message.Location, &api.Location{})
		start := lines.Offset(at.Line, at.Column)
		list.Add(css.Errorf(start, start+at.Length, "%s", message.Text))
	}
}
