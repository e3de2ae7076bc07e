package stylesheet

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A scriptWriter writes the CSS of a sheet as a Sheet of runtime/sheet.js. Assets and imported
// sheets become JavaScript imports, so the build emits, shares and watches them as usual.
type scriptWriter struct {
	*pass
	adapted
	unit           unit
	imports, parts source.Buffer
	pieces         int
	usesURLs       bool
	errors         source.Diagnostics
}

func (p *pass) script(args api.OnLoadArgs, u unit, sheet Sheet) api.OnLoadResult {
	w := scriptWriter{pass: p, unit: u}
	for _, path := range sheet.Composed {
		w.importSheet(p.fileUnit(path, moduleParameter), nil)
	}
	w.write(sheet.CSS)
	after := "  ]\n}\n"
	if !u.isFile() {
		after += p.deliver(u) + p.exportsOf(u, sheet)
	}
	return w.module(args, sheet, "export function sheet() {\n  return [\n", after)
}

// asString returns a module whose default export is the CSS of a sheet.
func (p *pass) asString(args api.OnLoadArgs, u unit, sheet Sheet) api.OnLoadResult {
	sheet, err := p.selfContained(u, sheet)
	if err != nil {
		return p.failure(sheet, err)
	}
	w := scriptWriter{pass: p, unit: u}
	w.write(sheet.CSS)
	if w.parts.Len() == 0 {
		w.parts.Write(`""`)
	}
	return w.module(args, sheet, "export default ", "\n")
}

// module returns the imports, and then the parts between two pieces of code.
func (w *scriptWriter) module(args api.OnLoadArgs, sheet Sheet, before, after string) api.OnLoadResult {
	if err := w.errors.Err(); err != nil {
		sheet.watch(w.missing, nil)
		return w.failure(sheet, err)
	}
	code := &w.imports
	if w.usesURLs {
		code.Write("import { url, scriptURL } from ", source.Quote(w.links.add(link{Path: "url.js", Namespace: runtimeNamespace})), "\n")
	}
	code.WriteFor(w.unit.Text, 0, before)
	code.Append(w.parts.Text())
	code.Write(after)
	return w.complete(w.emitter.Result(args, code.Text(), api.LoaderJS), w.unit, sheet, w.adapted)
}

// runtimeNamespace holds runtime/url.js. Any build may need it, and a namespace costs other modules no filter.
const runtimeNamespace = "esvue-style"

func loadURLRuntime(api.OnLoadArgs) (api.OnLoadResult, error) {
	return api.OnLoadResult{Contents: &urlRuntime, Loader: api.LoaderJS}, nil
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
		case w.isKeptMissing(r, w.unit.Path):
			w.keepMissing(css, r, w.unit.Path)
		case !ok:
			w.missing = append(w.missing, expectedPath(r.URL, w.unit.Path))
			w.errors.Add(css.Errorf(r.Start, r.End, "Could not resolve %q", r.URL))
		case target.External || !r.Import:
			address := target.Path + target.Suffix
			if !target.External {
				address = w.links.add(target)
				w.imports.Write("import ", w.lastName(), " from ")
				w.imports.WriteFor(css, r.Start, source.Quote(address)+"\n")
			}
			r.Start -= start
			r.End -= start
			edits = append(edits, r.Replace(address))
		case !w.isSheet(target):
			w.errors.Add(css.Errorf(r.Start, r.End, "cannot inject %q, which does not load as a style sheet", r.URL))
		default:
			w.piece(css.Slice(start, r.RuleStart).Edit(edits))
			w.importSheet(w.fileUnit(target.Path, target.Suffix), r.Conditions(css))
			start = r.RuleEnd
			edits = nil
		}
	}
	w.piece(css.Slice(start, len(css.Code)).Edit(edits))
}

func linkName(index int) string { return "link" + strconv.Itoa(index) }

func (w *scriptWriter) lastName() string { return linkName(len(w.links) - 1) }

func (w *scriptWriter) importSheet(file unit, conditions []string) {
	specifier := w.links.add(w.rulesOf(file))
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
	switch {
	case printed.code == "":
	case w.unit.AsString:
		w.writeString(printed.code, css)
	default:
		w.parts.Write("    { id: ", source.Quote(id), ", css: ")
		w.writeString(printed.code+w.mapComment(printed, css), css)
		w.parts.Write(" },\n")
	}
}

// writeString writes the expression for printed CSS, with the URL of each asset in it.
func (w *scriptWriter) writeString(code string, origin source.Text) {
	at := 0
	for _, r := range style.References(source.Text{Code: code}) {
		if i, ok := w.links.index(r.URL); ok {
			w.parts.WriteFor(origin, 0, source.Quote(code[at:r.Start]))
			w.parts.Write(" + url(", linkName(i), w.baseArgument(w.links[i]), ") + ")
			w.usesURLs = true
			at = r.End
		}
	}
	w.parts.WriteFor(origin, 0, source.Quote(code[at:]))
}

// mapComment returns the source map for a piece that goes into a style element, or "".
func (w *scriptWriter) mapComment(p *printed, css source.Text) string {
	if p.mappings == "" || w.config.Delivery == Server {
		return ""
	}
	mapped, err := source.FromMap(p.code, p.mappings, []source.Text{css})
	if err != nil {
		return ""
	}
	withContent := w.build.InitialOptions.SourcesContent != api.SourcesContentExclude
	sourceMap := mapped.SourceMap(func(f *source.File) string {
		return (&url.URL{Path: "/" + paths.Relative(w.emitter.Root, f.Path)}).String()
	}, withContent)
	return "\n/*# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString(sourceMap) + " */"
}

// baseArgument returns the URL that an asset's own is relative to. With no public path esbuild
// makes it relative to the script, but a <style> would read it relative to the page.
func (l *Loader) baseArgument(asset link) string {
	options := l.build.InitialOptions
	loader, _ := l.hostLoader(asset.Path)
	if asset.Namespace == assetNamespace {
		loader = AssetLoader(options)
	}
	if options.PublicPath != "" || l.config.Delivery == Server || loader == api.LoaderDataURL {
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
