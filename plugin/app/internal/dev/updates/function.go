package updates

import (
	"strconv"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A function is a script on its way to being a function that a page can call. Each thing that the
// script takes from outside becomes a parameter, which is a function that gives the current value:
//
//	import { a } from "a"       (require, module, exports) => function (__start, a) {
//	export const b = a + 1      __start({"b": () => b,}, []); const b = a() + 1 }
//
// esbuild could make CommonJS of it, but one call of that takes as long as all the rest of an edit.
type function struct {
	*script.Code
	takes      []take
	parameters []string        // one for each of takes
	passedOn   map[take]string // the parameter for each export of another module that it only passes on
	exports    strings.Builder
	stars      []string // the parameters whose members it all exports
	edits      []source.Edit
}

// toFunction returns the function for a script in plain JavaScript, and what its parameters stand for.
// Of the calls, and the modules that are only run, it keeps those that the build does, which built has.
func (l *linker) toFunction(text source.Text, built *summary, strict bool) (source.Text, []take, error) {
	c, err := script.Scan(text, 0)
	if err != nil {
		return text, nil, err
	}
	f := &function{Code: c, passedOn: map[take]string{}}
	isBuilt := built.index()
	imported := map[string]bool{}
	for _, one := range l.summarizeCode(c).takes {
		switch {
		case one.isStylesheet(), (one.isCall() || one.member == onlyRun) && !isBuilt(one):
		case one.at.Len() > 0:
			f.call(one.at, f.add(one, ""))
		case one.value == "":
			f.passedOn[one] = f.add(one, "")
		case isBuilt(one): // TypeScript may be told to keep the imports that nothing uses
			f.add(one, one.value)
			imported[one.value] = true
		}
	}
	for _, st := range c.Statements(js.Range{To: len(c.List)}) {
		if st.Kind == script.ImportStatement || st.Kind == script.ExportList {
			f.replace(st.Range, ";")
			f.exportList(&st, imported)
			continue
		}
		f.exportDeclaration(&st)
		for _, use := range c.Scopes().UsesIn(st.Range) {
			if imported[use.Name] && use.Scope == c.Scopes().Root {
				f.call(script.At(use.Token), use.Name)
			}
		}
	}
	start := "(require,module,exports)=>function(__start," + strings.Join(f.parameters, ",") + "){"
	if strict || built.isModule {
		start += `"use strict";`
	}
	if built.isModule {
		start += "__start({" + f.exports.String() + "},[" + strings.Join(f.stars, ",") + "]);"
	}
	edits := append([]source.Edit{{Text: start}}, f.edits...)
	return text.Edit(append(edits, source.Edit{Start: len(text.Code), End: len(text.Code), Text: "\n}"})), f.takes, nil
}

// add adds a parameter and returns its name, which it makes up if that is empty.
func (f *function) add(one take, name string) string {
	if name == "" {
		name = "__take" + strconv.Itoa(len(f.takes))
	}
	f.takes = append(f.takes, one)
	f.parameters = append(f.parameters, name)
	return name
}

func (f *function) replace(r js.Range, text string) {
	start, end := f.Offsets(r)
	f.edits = append(f.edits, source.Edit{Start: start, End: end, Text: text})
}

// call puts the call of a parameter in the place of an expression.
func (f *function) call(r js.Range, parameter string) {
	text := parameter + "()"
	if f.Type(r.From-1) == syntax.NewToken {
		text = "(" + text + ")"
	}
	if uses := f.Scopes().UsesIn(r); len(uses) > 0 && uses[0].IsShorthand {
		text = uses[0].Name + ":" + text
	}
	f.replace(r, text)
}

func (f *function) export(name, value string) {
	f.exports.WriteString("[" + source.Quote(name) + "]:()=>" + value + ",")
}

func (f *function) exportList(st *script.Statement, imported map[string]bool) {
	if st.Kind != script.ExportList {
		return
	}
	for _, specifier := range st.Specifiers {
		value := specifier.Name
		if st.Module != "" {
			value = f.passedOn[take{request: st.Module, member: specifier.Name}]
		}
		switch {
		case specifier.Name == namespace && specifier.Len() == 0:
			f.stars = append(f.stars, value)
		case imported[value] || st.Module != "":
			f.export(specifier.Alias, value+"()")
		default:
			f.export(specifier.Alias, value)
		}
	}
}

func (f *function) exportDeclaration(st *script.Statement) {
	words := js.Range{From: st.Export, To: st.Export + 2}
	switch {
	case st.Export < 0:
	case !st.IsDefault:
		f.replace(script.At(st.Export), ";")
		f.DeclaredNames(st, func(name int) { f.export(f.Text(name), f.Text(name)) })
	case st.Name >= 0:
		f.replace(words, ";")
		f.export("default", f.Text(st.Name))
	default:
		f.replace(words, ";var __default=")
		f.export("default", "__default")
		if st.Kind != script.OtherStatement { // a function or class has become an expression, which could go on
			end := f.List[st.To-1].End
			f.edits = append(f.edits, source.Edit{Start: end, End: end, Text: ";"})
		}
	}
}
