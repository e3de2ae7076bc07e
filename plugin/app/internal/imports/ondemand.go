package imports

import (
	"slices"
	"strings"
	"unicode"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// OnDemand says where each named export of a package lives, as babel-plugin-import's options do.
// In both paths, [name] stands for the export's name in kebab-case.
type OnDemand struct {
	// Module is the module whose default export is the named export.
	Module string `json:"module"`
	// Style, if set, is imported along with it.
	Style string `json:"style"`
	// Base, if set, is a stylesheet that every export needs.
	Base string `json:"base"`
}

// importOnDemand splits up import { A, B as C } from "package".
func (r *rewriter) importOnDemand(statement js.Import) {
	rule, ok := r.OnDemand[statement.Module]
	hasNames := slices.ContainsFunc(statement.Specifiers, func(s js.Specifier) bool { return s.InBraces })
	if !ok || !hasNames {
		return
	}
	var imports strings.Builder
	if rule.Base != "" {
		imports.WriteString("import " + source.Quote(rule.Base) + ";")
	}
	for _, s := range statement.Specifiers {
		if s.TypeOnly {
			continue
		}
		if s.Name == "default" || rule.Module == "" {
			imports.WriteString("import {" + source.Quote(s.Name) + " as " + s.Alias + "} from " + source.Quote(statement.Module) + ";")
		} else {
			imports.WriteString("import " + s.Alias + " from " + pathFor(rule.Module, s.Name) + ";")
		}
		if s.Name != "default" && rule.Style != "" {
			imports.WriteString("import " + pathFor(rule.Style, s.Name) + ";")
		}
	}
	r.replace(statement.Range, imports.String())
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
