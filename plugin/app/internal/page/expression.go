package page

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// value works out an expression, and reports it if it cannot.
func (f *filler) value(node syntax.IExpr, s *scope) any { return f.known(f.evaluate(node, s)) }

// evaluate works out an expression. One that it cannot is missing, unless the user has given its value.
func (f *filler) evaluate(node syntax.IExpr, s *scope) any {
	if node == nil || !f.spend(1) {
		return nil
	}
	if value, ok := f.compute(node, s); ok {
		return adopt(value)
	}
	var code strings.Builder
	node.JS(&code)
	f.spend(code.Len())
	if value, ok := f.Named[code.String()]; ok {
		return adopt(value)
	}
	return missing(code.String())
}

func (f *filler) compute(node syntax.IExpr, s *scope) (any, bool) {
	switch n := node.(type) {
	case *syntax.GroupExpr:
		return f.evaluate(n.X, s), true
	case *syntax.LiteralExpr:
		return literal(n)
	case *syntax.TemplateExpr:
		return f.template(n, s), n.Tag == nil
	case *syntax.Var:
		if owner := s.owner(string(n.Name())); owner != nil {
			return owner.names[string(n.Name())], true
		}
	case *syntax.VarDecl:
		for _, item := range n.List {
			f.bind(item.Binding, f.value(item.Default, s), s)
		}
		return nil, true
	case *syntax.DotExpr:
		return f.property(f.evaluate(n.X, s), n.Y.String())
	case *syntax.IndexExpr:
		return f.property(f.evaluate(n.X, s), toText(f.value(n.Y, s)).String())
	case *syntax.CallExpr:
		return f.call(n, s)
	case *syntax.FuncDecl:
		return f.closure(n.Params, &n.Body, s), true
	case *syntax.ArrowFunc:
		return f.closure(n.Params, &n.Body, s), true
	case *syntax.UnaryExpr:
		return f.unary(n, s)
	case *syntax.BinaryExpr:
		return f.binary(n, s)
	case *syntax.CondExpr:
		if isTruthy(f.value(n.Cond, s)) {
			return f.value(n.X, s), true
		}
		return f.value(n.Y, s), true
	}
	return nil, false
}

func literal(n *syntax.LiteralExpr) (value any, ok bool) {
	if n.TokenType == syntax.StringToken {
		return markup(js.Unescape(string(n.Data[1 : len(n.Data)-1]))), true
	}
	err := json.Unmarshal(n.Data, &value)
	return value, err == nil
}

func (f *filler) template(n *syntax.TemplateExpr, s *scope) text {
	var joined text
	for _, part := range n.List {
		joined = append(joined, piece{js.Unescape(string(part.Value[1 : len(part.Value)-len("${")])), true})
		joined = append(joined, toText(f.value(part.Expr, s))...)
	}
	return f.counted(append(joined, piece{js.Unescape(string(n.Tail[1 : len(n.Tail)-1])), true}))
}

func (f *filler) property(object any, name string) (any, bool) {
	switch o := object.(type) {
	case nil:
		return nil, true
	case namespace:
		value, ok := o[name]
		return value, ok
	case map[string]any:
		return o[name], true
	case builtTag:
		return o.properties[name], true
	case text:
		return stringProperty(o.String(), name)
	case []any:
		if index, err := strconv.Atoi(name); err == nil && index >= 0 {
			return argument(o, index), true
		}
		return f.listProperty(o, name)
	}
	return nil, false
}

func (f *filler) call(n *syntax.CallExpr, s *scope) (any, bool) {
	callee, ok := f.evaluate(n.X, s).(function)
	if !ok {
		return nil, false
	}
	arguments := make([]any, len(n.Args.List))
	for i, a := range n.Args.List {
		arguments[i] = f.value(a.Value, s)
	}
	return callee(arguments...), true
}

func (f *filler) unary(n *syntax.UnaryExpr, s *scope) (any, bool) {
	switch n.Op {
	case syntax.NotToken:
		return !isTruthy(f.value(n.X, s)), true
	case syntax.TypeofToken:
		names := map[reflect.Type]string{
			nil: "undefined", reflect.TypeFor[missing](): "undefined", reflect.TypeFor[text](): "string",
			reflect.TypeFor[bool](): "boolean", reflect.TypeFor[float64](): "number", reflect.TypeFor[function](): "function",
		}
		if name, ok := names[reflect.TypeOf(f.evaluate(n.X, s))]; ok {
			return name, true
		}
		return "object", true
	case syntax.PostIncrToken, syntax.PreIncrToken:
		count, ok := f.value(n.X, s).(float64)
		if !ok || !assign(n.X, count+1, s) {
			return nil, false
		}
		if n.Op == syntax.PreIncrToken {
			count++
		}
		return count, true
	default:
		return nil, false
	}
}

func assign(target syntax.IExpr, value any, s *scope) bool {
	variable, ok := target.(*syntax.Var)
	if !ok || s.owner(string(variable.Name())) == nil {
		return false
	}
	s.owner(string(variable.Name())).names[string(variable.Name())] = value
	return true
}

func (f *filler) binary(n *syntax.BinaryExpr, s *scope) (any, bool) {
	left := f.value(n.X, s)
	if n.Op == syntax.AndToken && !isTruthy(left) || n.Op == syntax.OrToken && isTruthy(left) || n.Op == syntax.NullishToken && left != nil {
		return left, true
	}
	right := f.value(n.Y, s)
	a, isNumber := left.(float64)
	b, isOtherNumber := right.(float64)
	areNumbers := isNumber && isOtherNumber
	switch n.Op {
	case syntax.AndToken, syntax.OrToken, syntax.NullishToken:
		return right, true
	case syntax.EqToken:
		return right, assign(n.X, right, s)
	case syntax.EqEqEqToken, syntax.NotEqEqToken:
		return isEqual(left, right) == (n.Op == syntax.EqEqEqToken), true
	case syntax.EqEqToken, syntax.NotEqToken: // JavaScript's conversions between types are not imitated
		return isEqual(left, right) == (n.Op == syntax.EqEqToken), left == nil || right == nil || reflect.TypeOf(left) == reflect.TypeOf(right)
	case syntax.LtToken:
		return a < b, areNumbers
	case syntax.GtToken:
		return a > b, areNumbers
	case syntax.AddToken:
		if areNumbers {
			return a + b, true
		}
		return f.counted(slices.Concat(toText(left), toText(right))), true
	default:
		return nil, false
	}
}

func isEqual(left, right any) bool {
	switch l := left.(type) {
	case text:
		r, ok := right.(text)
		return ok && l.String() == r.String()
	case nil, bool, float64:
		return left == right
	}
	return false
}
