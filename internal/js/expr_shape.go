package js

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
)

func shapeOf(top syntax.IExpr, code string) Shape {
	switch top := top.(type) {
	case *syntax.ArrowFunc, *syntax.FuncDecl:
		return Function
	case *syntax.GroupExpr:
		if shapeOf(top.X, code) == Function {
			return Function
		}
	case *syntax.CommaExpr:
		return Sequence
	case *syntax.CallExpr:
		if rest := code[pathEnd(code):]; rest != code && isPath(top.X) && strings.HasPrefix(strings.TrimPrefix(rest, "?."), "(") {
			return Call
		}
	}
	if isPath(top) {
		return Path
	}
	return Other
}

func isPath(e syntax.IExpr) bool {
	switch e := e.(type) {
	case *syntax.Var:
		return true
	case *syntax.LiteralExpr:
		return syntax.IsReservedWord(e.TokenType)
	case *syntax.GroupExpr:
		return isPath(e.X)
	case *syntax.DotExpr:
		return isPath(e.X)
	case *syntax.IndexExpr:
		return isPath(e.X)
	}
	return false
}

func isPlace(e syntax.IExpr) bool {
	switch e := e.(type) {
	case *syntax.Var, *syntax.DotExpr, *syntax.IndexExpr:
		return true
	case *syntax.GroupExpr:
		return isPlace(e.X)
	}
	return false
}

func isOptionalChain(e syntax.IExpr) bool {
	switch e := e.(type) {
	case *syntax.DotExpr:
		return e.Optional || isOptionalChain(e.X)
	case *syntax.IndexExpr:
		return e.Optional || isOptionalChain(e.X)
	case *syntax.CallExpr:
		return e.Optional || isOptionalChain(e.X)
	}
	return false
}
