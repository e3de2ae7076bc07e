package page

import (
	"maps"
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"
)

// maxCalls bounds how deep a template's functions call each other.
const maxCalls = 64

// A scope holds the variables of a function, or the globals.
type scope struct {
	names  map[string]any
	parent *scope
}

// owner returns the scope that has a variable, or nil.
func (s *scope) owner(name string) *scope {
	for ; s != nil; s = s.parent {
		if _, ok := s.names[name]; ok {
			break
		}
	}
	return s
}

// runBlock runs statements, and reports whether one of them returned.
func (f *filler) runBlock(statements []syntax.IStmt, s *scope) (result any, returned bool) {
	for _, statement := range statements {
		if result, returned := f.run(statement, s); returned {
			return result, true
		}
	}
	return nil, false
}

func (f *filler) run(statement syntax.IStmt, s *scope) (result any, returned bool) {
	if !f.spend(1) {
		return nil, true
	}
	switch n := statement.(type) {
	case nil, *syntax.EmptyStmt, *syntax.Comment:
	case *syntax.BlockStmt:
		return f.runBlock(n.List, s)
	case *syntax.ExprStmt:
		if _, isMissing := f.evaluate(n.Value, s).(missing); isMissing {
			f.fail("code in the page is not run", codeHint)
		}
	case *syntax.VarDecl:
		f.evaluate(n, s)
	case *syntax.ReturnStmt:
		return f.value(n.Value, s), true
	case *syntax.IfStmt:
		if isTruthy(f.value(n.Cond, s)) {
			return f.run(n.Body, s)
		}
		return f.run(n.Else, s)
	case *syntax.ForStmt:
		for f.value(n.Init, s); !returned && (n.Cond == nil || isTruthy(f.value(n.Cond, s))); f.value(n.Post, s) {
			result, returned = f.run(n.Body, s)
		}
	case *syntax.ForInStmt:
		keys, _ := entriesOf(f.value(n.Value, s))
		return f.loop(n.Init, keys, n.Body, s)
	case *syntax.ForOfStmt:
		_, items := entriesOf(f.value(n.Value, s))
		return f.loop(n.Init, items, n.Body, s)
	default:
		f.fail("code in the page is not run", codeHint)
	}
	return result, returned
}

func (f *filler) loop(variable syntax.IExpr, items []any, body *syntax.BlockStmt, s *scope) (result any, returned bool) {
	var target syntax.INode = variable
	if declaration, ok := variable.(*syntax.VarDecl); ok && len(declaration.List) == 1 {
		target = declaration.List[0].Binding
	}
	for _, item := range items {
		f.bind(target, item, s)
		if result, returned := f.run(body, s); returned {
			return result, true
		}
	}
	return nil, false
}

func (f *filler) bind(target syntax.INode, value any, s *scope) {
	if variable, ok := target.(*syntax.Var); ok {
		s.names[string(variable.Name())] = adopt(value)
	} else {
		f.fail("code in the page is not run", codeHint)
	}
}

// entriesOf returns the keys and the values of a list or of an object.
func entriesOf(value any) (keys, values []any) {
	switch v := value.(type) {
	case []any:
		for i := range v {
			keys = append(keys, float64(i))
		}
		return keys, v
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			keys = append(keys, plain(key))
			values = append(values, v[key])
		}
	}
	return keys, values
}

// closure returns a function that the template defines.
func (f *filler) closure(parameters syntax.Params, body *syntax.BlockStmt, outer *scope) function {
	return func(arguments ...any) any {
		if f.depth >= maxCalls {
			f.spend(maxSteps)
			return nil
		}
		f.depth++
		defer func() { f.depth-- }()
		s := &scope{names: map[string]any{}, parent: outer}
		for i, parameter := range parameters.List {
			f.bind(parameter.Binding, argument(arguments, i), s)
		}
		result, _ := f.run(body, s)
		return result
	}
}

func argument(arguments []any, i int) any {
	if i < len(arguments) {
		return adopt(arguments[i])
	}
	return nil
}
