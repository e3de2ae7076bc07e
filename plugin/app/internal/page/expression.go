package page

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// maxExpression keeps lookups and parsing cheap on hostile input.
const maxExpression = 512

// evaluate works out an expression made of named values, literals, comparisons and choices.
// If it cannot, unknown is the part that has no value.
func (v Values) evaluate(code string) (value any, unknown string) {
	if len(code) > maxExpression {
		return nil, code[:maxExpression]
	}
	if value, ok := v.Named[code]; ok {
		return value, ""
	}
	tree, err := syntax.Parse(parse.NewInputString("("+code+")"), syntax.Options{})
	if err != nil || len(tree.List) != 1 {
		return nil, code
	}
	statement, ok := tree.List[0].(*syntax.ExprStmt)
	if !ok {
		return nil, code
	}
	e := evaluator{Values: v}
	value = e.value(statement.Value)
	return value, e.unknown
}

type evaluator struct {
	Values
	unknown string
}

func (e *evaluator) value(node syntax.IExpr) any {
	switch n := node.(type) {
	case *syntax.GroupExpr:
		return e.value(n.X)
	case *syntax.LiteralExpr:
		var value any
		if n.TokenType == syntax.StringToken {
			return js.Unescape(string(n.Data[1 : len(n.Data)-1]))
		} else if json.Unmarshal(n.Data, &value) == nil {
			return value
		}
	case *syntax.UnaryExpr:
		if n.Op == syntax.NotToken {
			return !isTruthy(e.value(n.X))
		}
	case *syntax.CondExpr:
		if isTruthy(e.value(n.Cond)) {
			return e.value(n.X)
		}
		return e.value(n.Y)
	case *syntax.BinaryExpr:
		if value, ok := e.binary(n); ok {
			return value
		}
	}
	var name strings.Builder
	node.JS(&name)
	value, ok := e.lookup(name.String())
	if !ok && e.unknown == "" {
		e.unknown = name.String()
	}
	return value
}

func (e *evaluator) binary(n *syntax.BinaryExpr) (any, bool) {
	left := e.value(n.X)
	switch n.Op {
	case syntax.AndToken, syntax.OrToken:
		if isTruthy(left) == (n.Op == syntax.OrToken) {
			return left, true
		}
		return e.value(n.Y), true
	case syntax.EqEqEqToken, syntax.NotEqEqToken:
		return reflect.DeepEqual(left, e.value(n.Y)) == (n.Op == syntax.EqEqEqToken), true
	case syntax.EqEqToken, syntax.NotEqToken:
		right := e.value(n.Y) // JavaScript's conversions between types are not imitated
		return reflect.DeepEqual(left, right) == (n.Op == syntax.EqEqToken), reflect.TypeOf(left) == reflect.TypeOf(right)
	case syntax.AddToken:
		text, ok := left.(string)
		switch right := e.value(n.Y).(type) {
		case string:
			return text + right, ok
		case float64:
			return text + strconv.FormatFloat(right, 'f', -1, 64), ok
		}
	default:
	}
	return nil, false
}

func isTruthy(value any) bool {
	return value != nil && value != false && value != "" && value != 0.0 && value != 0
}
