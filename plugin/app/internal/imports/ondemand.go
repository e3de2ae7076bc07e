package imports

import (
	"strings"
	"unicode"

	"github.com/esvue/esvue/internal/source"
)

// OnDemand says where each named export of a package lives, as babel-plugin-import's options do.
// In both paths, [name] stands for the export's name in kebab-case.
type OnDemand struct {
	// Module is the module whose default export is the named export.
	Module string `json:"module"`
	// Style, if set, is imported along with it.
	Style string `json:"style"`
}

// importOnDemand splits up import { A, B as C } from "package" at token i.
func (r *rewriter) importOnDemand(i int) int {
	end := r.List[i+1].Match + 2
	if r.Text(end-1) != "from" || end >= len(r.List) {
		return i
	}
	from, _ := r.stringAt(span{end, end})
	rule, ok := r.OnDemand[from]
	if !ok {
		return i
	}
	var imports strings.Builder
	for _, item := range r.items(i + 1) {
		exported, local := r.Text(item.first), r.Text(item.last)
		if exported == "type" && item.last > item.first {
			continue
		}
		if exported == "default" || rule.Module == "" {
			imports.WriteString("import {" + r.slice(item) + "} from " + r.Text(end) + ";")
		} else {
			imports.WriteString("import " + local + " from " + pathFor(rule.Module, exported) + ";")
		}
		if exported != "default" && rule.Style != "" {
			imports.WriteString("import " + pathFor(rule.Style, exported) + ";")
		}
	}
	r.replace(i, end, imports.String())
	return end
}

func pathFor(pattern, export string) string {
	var kebab strings.Builder
	letters := []rune(export)
	for i, c := range letters {
		// A run of capitals is one word, as in createAPI and QRCode.
		if i > 0 && unicode.IsUpper(c) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			kebab.WriteByte('-')
		}
		kebab.WriteRune(unicode.ToLower(c))
	}
	return source.Quote(strings.ReplaceAll(pattern, "[name]", kebab.String()))
}
