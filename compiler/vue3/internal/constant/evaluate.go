// Package constant works out expressions that consist of literals, and writes their values as Vue would at run time.
package constant

import (
	"math"
	"strconv"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A Value is nil for null, a bool, a finite float64, a string, an array, an object or undefined.
type Value any

type (
	undefined struct{}
	array     struct{ items []Value }
	object    struct {
		keys   []string
		values map[string]Value
	}
)

func newObject() *object { return &object{values: map[string]Value{}} }

func (o *object) set(key string, value Value) {
	if _, ok := o.values[key]; !ok {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

// Evaluate returns the value of an expression. It declines all but literals and the common operators on them.
func Evaluate(code string) (value Value, ok bool) {
	ast, err := syntax.Parse(parse.NewInputString("("+code+"\n)"), syntax.Options{})
	if err != nil || len(ast.List) != 1 {
		return nil, false
	}
	statement, ok := ast.List[0].(*syntax.ExprStmt)
	if !ok {
		return nil, false
	}
	var e evaluator
	value = e.value(statement.Value)
	return value, !e.declined
}

type evaluator struct {
	declined bool
	depth    int
}

func (e *evaluator) decline() Value {
	e.declined = true
	return nil
}

func (e *evaluator) value(node syntax.IExpr) Value {
	const deepest = 100 // so that a long sum of strings is not copied over and over
	if e.depth > deepest {
		return e.decline()
	}
	e.depth++
	defer func() { e.depth-- }()
	switch n := node.(type) {
	case *syntax.GroupExpr:
		return e.value(n.X)
	case *syntax.LiteralExpr:
		return e.literal(n)
	case *syntax.Var:
		if string(n.Name()) == "undefined" {
			return undefined{}
		}
	case *syntax.TemplateExpr:
		if n.Tag == nil && len(n.List) == 0 {
			return js.Unescape(string(n.Tail[1 : len(n.Tail)-1]))
		}
	case *syntax.ArrayExpr:
		return e.array(n)
	case *syntax.ObjectExpr:
		return e.object(n)
	case *syntax.UnaryExpr:
		return e.unary(n.Op, e.value(n.X))
	case *syntax.BinaryExpr:
		return e.binary(n.Op, e.value(n.X), e.value(n.Y))
	case *syntax.CondExpr:
		if IsTruthy(e.value(n.Cond)) {
			return e.value(n.X)
		}
		return e.value(n.Y)
	}
	return e.decline()
}

func (e *evaluator) literal(n *syntax.LiteralExpr) Value {
	text := string(n.Data)
	switch n.TokenType {
	case syntax.TrueToken, syntax.FalseToken:
		return n.TokenType == syntax.TrueToken
	case syntax.NullToken:
		return nil
	case syntax.StringToken:
		return js.Unescape(text[1 : len(text)-1])
	case syntax.DecimalToken, syntax.IntegerToken:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	}
	return e.decline()
}

func (e *evaluator) array(n *syntax.ArrayExpr) Value {
	result := new(array)
	for _, item := range n.List {
		if item.Spread {
			return e.decline()
		}
		result.items = append(result.items, e.value(item.Value))
	}
	return result
}

func (e *evaluator) object(n *syntax.ObjectExpr) Value {
	result := newObject()
	for _, property := range n.List {
		if property.Name == nil || property.Name.Computed != nil {
			return e.decline()
		}
		key := string(property.Name.Literal.Data)
		if property.Name.Literal.TokenType == syntax.StringToken {
			key = js.Unescape(key[1 : len(key)-1])
		}
		if key == "" || key[0]-'0' < 10 || key == "__proto__" { // numbers would change the order
			return e.decline()
		}
		result.set(key, e.value(property.Value))
	}
	return result
}

func (e *evaluator) unary(operator syntax.TokenType, operand Value) Value {
	number, isNumber := operand.(float64)
	switch {
	case operator == syntax.NotToken:
		return !IsTruthy(operand)
	case operator == syntax.VoidToken:
		return undefined{}
	case operator == syntax.NegToken && isNumber:
		return -number
	case operator == syntax.PosToken && isNumber:
		return number
	}
	return e.decline()
}

func (e *evaluator) binary(operator syntax.TokenType, left, right Value) Value {
	switch {
	case operator == syntax.AndToken && IsTruthy(left), operator == syntax.OrToken && !IsTruthy(left):
		return right
	case operator == syntax.AndToken, operator == syntax.OrToken:
		return left
	}
	_, leftIsText := left.(string)
	_, rightIsText := right.(string)
	if operator == syntax.AddToken && (leftIsText || rightIsText) {
		return String(left) + String(right)
	}
	a, leftIsNumber := left.(float64)
	b, rightIsNumber := right.(float64)
	results := map[syntax.TokenType]float64{syntax.AddToken: a + b, syntax.SubToken: a - b, syntax.MulToken: a * b, syntax.DivToken: a / b}
	result, ok := results[operator]
	if !ok || !leftIsNumber || !rightIsNumber || math.IsNaN(result) || math.IsInf(result, 0) {
		return e.decline()
	}
	return result
}
