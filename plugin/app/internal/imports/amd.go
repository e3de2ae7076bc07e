package imports

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// amdRequire rewrites require([requests], callback, onError) at token i, which is how routes were
// made lazy before import().
func (r *rewriter) amdRequire(i int) {
	list := span{i + 2, r.List[i+2].Match}
	var imports []string
	for _, item := range r.items(list.first) {
		load := "import"
		if parts := r.pattern(item); len(parts) > 1 {
			table, ok := r.requestTable(parts, item, load, "")
			if !ok {
				r.refuse(item.first, item.last, unknownRequest, fixedFolderHint)
				return
			}
			load = newContext(table, true)
		}
		imports = append(imports, load+"("+r.slice(item)+")")
	}
	r.replace(i, list.last, `require("esvue:context").whenLoaded([`+strings.Join(imports, ",")+"]")
}

// requireEnsure rewrites require.ensure([requests], callback) at token i. What the callback
// requires is fetched first, as a chunk, and then handed to it.
func (r *rewriter) requireEnsure(i int) int {
	arguments, end := r.items(i+3), r.List[i+3].Match
	if len(arguments) < 2 || r.Text(arguments[0].first) != "[" {
		r.refuse(i, i+2, "require.ensure needs a list of requests and a callback", "Use import('./file'), which loads a module lazily.")
		return i
	}
	var entries []entry
	for at := arguments[1].first; at < arguments[1].last; at++ {
		if r.Text(at) != "require" || r.IsMember(at) || !r.isCall(at) {
			continue
		}
		request, ok := r.stringAt(span{at + 2, r.List[at+1].Match - 1})
		if !ok {
			r.refuse(at, r.List[at+1].Match, "a request inside require.ensure must be a literal", "Use import(`./views/${name}.vue`), which loads a module lazily.")
			return end
		}
		if e := (entry{request, request}); !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	// The wrapper's parameter hides require from esbuild, whether or not the callback declares its own.
	callback := arguments[1]
	r.replace(i, callback.first-1, `require("esvue:context").ensure(`+table(entries, "import")+",require=>(")
	r.edits = append(r.edits, source.Edit{Start: r.List[callback.last].End, End: r.List[callback.last].End, Text: ")"})
	return end
}
