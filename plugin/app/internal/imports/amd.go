package imports

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// isAMDDefinition reports whether token i starts a statement such as define(["a"], function (a) {}).
func (t tokens) isAMDDefinition(i int) bool {
	startsStatement := i == 0 || t.List[i].NewlineBefore || t.Text(i-1) == ";"
	hasAMDArgument := t.Text(i+2) == "[" || t.Text(i+2) == "function" || t.Type(i+2) == syntax.StringToken && t.Text(i+4) == "["
	return startsStatement && t.isCall(i) && hasAMDArgument
}

// amdRequire rewrites require([requests], callback, onError) at token i, which is how routes were
// made lazy before import().
func (r *rewriter) amdRequire(i int) int {
	listEnd, lazy := r.List[i+2].Match, loading{mode: "lazy"}
	var imports []string
	for item := range r.Items(i + 2) {
		request := r.pattern(item, 0)
		entries, ok := r.requestsFor(request, item, lazy)
		switch {
		case !ok:
			r.refuse(item, unknownRequest, fixedFolderHint)
			return listEnd
		case request.isFixed():
			imports = append(imports, r.load(entries[0], 0, lazy))
		default:
			imports = append(imports, r.context(entries, lazy)+"("+r.slice(item)+")")
		}
	}
	r.replace(through(i, listEnd), runtime+".whenLoaded(["+strings.Join(imports, ",")+"]")
	return listEnd
}

// requireEnsure rewrites require.ensure([requests], callback, onError, chunkName) at token i.
// What the callback requires is fetched first, as a chunk, and then handed to it.
func (r *rewriter) requireEnsure(i int) int {
	arguments, end := r.Split(i+3), r.List[i+3].Match
	if len(arguments) < 2 || r.Text(arguments[0].From) != "[" || arguments[1].Len() == 0 {
		r.refuse(through(i, i+2), "require.ensure needs a list of requests and a callback", lazyHint)
		return i
	}
	callback, how := arguments[1], loading{mode: "lazy-once"}
	how.chunk, _ = r.stringAt(arguments[len(arguments)-1])
	var entries []entry
	for at := callback.From; at < callback.To; at++ {
		if r.Text(at) != "require" || r.IsMember(at) || !r.isCall(at) {
			continue
		}
		argument := r.firstArgument(at)
		found, ok := r.requestsFor(r.pattern(argument, 0), argument, how)
		if !ok {
			r.refuse(through(at, r.List[at+1].Match), unknownRequest, fixedFolderHint)
			return end
		}
		entries = append(entries, found...)
	}
	// The wrapper's parameter hides require from esbuild, whether or not the callback declares its own.
	r.replace(js.Range{From: i, To: callback.From}, runtime+".ensure("+r.table(entries, how)+",")
	r.wrap(callback, "require=>(", ")")
	return end
}
