package js

import (
	"iter"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"
)

// An Import is a statement that lists names to import or export:
//
//	import "a"
//	import a, { b as c } from "a"
//	export * from "a"
//	export { a, b as c }
//	import a = require("a")
type Import struct {
	Range            // the whole statement, without its semicolon
	IsExport    bool // it exports its names, and declares none
	TypeOnly    bool // import type, export type
	Specifiers  []Specifier
	Module      string // empty if the statement names no module
	ModuleToken int    // the string that spells Module, or -1
}

// A Specifier is one "Name as Alias" of an import or export. The Name of a default import is
// "default", and that of a namespace is "*". Alias is empty only for "export * from".
type Specifier struct {
	Range
	Name, Alias string
	TypeOnly    bool
	InBraces    bool
}

// Imports yields the Import statements at the top level of a module.
func (t *Tokens) Imports() iter.Seq[Import] {
	return func(yield func(Import) bool) {
		for i := 0; i < len(t.List); {
			found, ok := t.ImportAt(i)
			if !ok {
				i = t.Next(i)
				continue
			}
			if !yield(found) {
				return
			}
			i = found.To
		}
	}
}

// ImportAt reads the Import statement that token i starts, if it starts one.
// An import() call, import.meta and the export of a declaration are not such statements.
func (t *Tokens) ImportAt(i int) (Import, bool) {
	keyword := t.Type(i)
	if keyword != syntax.ImportToken && keyword != syntax.ExportToken || t.IsMember(i) {
		return Import{}, false
	}
	found := Import{Range: Range{From: i}, IsExport: keyword == syntax.ExportToken, ModuleToken: -1}
	i++
	if found.IsExport && t.Type(i) == syntax.ImportToken { // export import a = b.c
		found.IsExport = false
		i++
	}
	if t.marksTypeImport(i) {
		found.TypeOnly = true
		i++
	}
	if !found.IsExport && t.IsName(i) {
		found.Specifiers = append(found.Specifiers, Specifier{Range: Range{i, i + 1}, Name: "default", Alias: t.Text(i)})
		if t.Type(i+1) == syntax.EqToken {
			return t.importEquals(found, i+2), true
		}
		i = t.Skip(i+1, syntax.CommaToken)
	}
	listStart := i
	found.Specifiers, i = t.appendSpecifiers(found.Specifiers, i)
	if found.IsExport && i == listStart {
		return Import{}, false
	}
	found.To = i
	module := t.Skip(i, syntax.FromToken)
	if t.Type(module) != syntax.StringToken || found.IsExport && module == i {
		return found, found.IsExport
	}
	found.Module, _ = t.StringValue(module)
	found.ModuleToken = module
	found.To = module + 1
	if word := t.Text(found.To); (word == "with" || word == "assert") && t.Type(found.To+1) == syntax.OpenBraceToken {
		found.To = t.Next(found.To + 1)
	}
	return found, true
}

// marksTypeImport tells the "type" of `import type A from "a"` from that of `import type from "a"`.
func (t *Tokens) marksTypeImport(i int) bool {
	next := t.Text(i + 1)
	return t.Text(i) == "type" && next != "," && next != "=" && (next != "from" || t.Text(i+2) == "from")
}

// importEquals finishes TypeScript's `import a = b.c` or `import a = require("a")`, whose value starts at token i.
func (t *Tokens) importEquals(found Import, i int) Import {
	if module, ok := t.StringValue(i + 2); ok && t.Text(i) == "require" && t.Type(i+1) == syntax.OpenParenToken {
		found.Specifiers[0].Name = "*"
		found.Module = module
		found.ModuleToken = i + 2
		found.To = t.Next(i + 1)
		return found
	}
	for t.Type(i+1) == syntax.DotToken {
		i += 2
	}
	found.To = min(i+1, len(t.List))
	return found
}

// appendSpecifiers reads the star or the braces at token i, if there are any.
func (t *Tokens) appendSpecifiers(list []Specifier, i int) (_ []Specifier, end int) {
	switch t.Type(i) {
	case syntax.MulToken:
		if t.Type(i+1) != syntax.AsToken {
			return append(list, Specifier{Name: "*"}), i + 1
		}
		alias, _ := t.Key(i + 2)
		return append(list, Specifier{Range: Range{i + 2, i + 3}, Name: "*", Alias: alias}), i + 3
	case syntax.OpenBraceToken:
		list = slices.Grow(list, (t.Inside(i).Len()+1)/2)
		for item := range t.Items(i) {
			// "a" and "a as b" have an odd number of tokens, and "type" makes it even.
			one := Specifier{Range: item, InBraces: true, TypeOnly: item.Len()%2 == 0 && t.Text(item.From) == "type"}
			one.Name, _ = t.Key(item.From + 1 - item.Len()%2)
			one.Alias, _ = t.Key(item.To - 1)
			list = append(list, one)
		}
		return list, t.Next(i)
	}
	return list, i
}
