package stylesheet

import (
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

// entry returns the JavaScript that stands for a sheet, whose CSS is in the module rules.
func (p *pass) entry(args api.OnLoadArgs, u unit, sheet Sheet, rules link) api.OnLoadResult {
	var code source.Buffer
	var links linkList
	code.WriteFor(u.Text, 0, "\n")
	if p.config.Delivery == Extract {
		// Imported from CSS, a shared sheet would come last, after the rules that override it.
		for _, file := range p.composedFiles(sheet) {
			code.Write("import ", source.Quote(links.add(p.rulesOf(file))), "\n")
		}
		code.Write("import ", source.Quote(links.add(rules)), "\n")
	} else {
		code.Write("import { sheet } from ", source.Quote(links.add(rules)), "\n", p.deliver(u))
	}
	code.Write(p.exportsOf(u, sheet))
	sheet.Warnings = nil // the rules report them
	return p.complete(p.emitter.Result(args, code.Text(), api.LoaderJS), u, sheet, adapted{links: links})
}

func (l *Loader) exportsOf(u unit, sheet Sheet) string {
	exports := sheet.Exports
	if u.Module {
		exports = exports.Spelled(l.config.Runner.Options().Modules.LocalsConvention)
	}
	switch {
	case !u.isFile() && u.Module:
		return "export default " + object(exports) + "\n"
	case u.isFile() && sheet.Exports != nil:
		// CommonJS serves default, named and namespace imports and require() alike.
		return "module.exports = " + object(exports) + "\n"
	case u.isFile():
		return "export default {}\n"
	}
	return ""
}

// deliver returns the code that takes the imported sheet to the page.
func (l *Loader) deliver(u unit) string {
	runtime := `"esvue:style-document"`
	if l.config.Delivery == Server {
		runtime = `"esvue:style-server"`
	}
	switch {
	case l.config.Delivery == Inject:
		return "import { addToDocument } from " + runtime + "\naddToDocument(sheet)\n"
	case u.isFile():
		return "import { share } from \"esvue:style-sheet\"\nshare(sheet)\n"
	}
	return "import { addTo } from " + runtime + "\nexport function inject(target) { addTo(target, sheet) }\n"
}

func object(exports style.Exports) string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		key := source.Quote(name)
		if name == "__proto__" {
			key = "[" + key + "]" // which would otherwise set the prototype
		}
		out.WriteString("\n  " + key + ": " + source.Quote(exports[name]) + ",")
	}
	return "{" + out.String() + "\n}"
}
