package js

import syntax "github.com/tdewolff/parse/v2/js"

// This file holds the walker's part for the nodes that open a scope, and for statements.

func (w *walker) definition(node syntax.INode) {
	switch n := node.(type) {
	case *syntax.ArrowFunc:
		w.function(n.Params, &n.Body, n.Async)
	case *syntax.FuncDecl:
		w.named(n.Name, func() { w.function(n.Params, &n.Body, n.Async) })
	case *syntax.MethodDecl:
		w.sawRare = true
		w.memberName(&n.Name)
		w.named(nil, func() { w.function(n.Params, &n.Body, n.Async) })
	case *syntax.ClassDecl:
		w.sawRare = true
		w.named(n.Name, func() { w.class(n) })
	case *syntax.VarDecl:
		w.bindings(n.List, nil)
	}
}

// named walks a function or a class: it has its own "this", and can refer to itself.
func (w *walker) named(name *syntax.Var, body func()) {
	if name != nil {
		w.declaration(name)
	}
	w.declare(1, name)
	w.functions++
	body()
	w.functions--
	w.declare(-1, name)
}

func (w *walker) function(params syntax.Params, body *syntax.BlockStmt, async bool) {
	outer := w.async
	w.async = async
	w.declare(1, body.Declared...)
	w.bindings(params.List, params.Rest)
	w.statements(body.List...)
	w.declare(-1, body.Declared...)
	w.async = outer
}

func (w *walker) class(n *syntax.ClassDecl) {
	w.expr(n.Extends)
	for i := range n.List {
		switch member := &n.List[i]; {
		case member.StaticBlock != nil:
			w.block(member.StaticBlock)
		case member.Method != nil:
			w.definition(member.Method)
		default:
			w.memberName(&member.Name)
			w.expr(member.Init)
		}
	}
}

func (w *walker) bindings(list []syntax.BindingElement, rest syntax.IBinding) {
	for _, element := range list {
		w.binding(element.Binding)
		w.expr(element.Default)
	}
	w.binding(rest)
}

func (w *walker) binding(b syntax.IBinding) {
	switch b := b.(type) {
	case *syntax.Var:
		w.declaration(b)
	case *syntax.BindingArray:
		w.seek(openBracket, false)
		w.bindings(b.List, b.Rest)
	case *syntax.BindingObject:
		for _, item := range b.List {
			w.key(item.Key)
			w.binding(item.Value.Binding)
			w.expr(item.Value.Default)
		}
		if b.Rest != nil {
			w.binding(b.Rest)
		}
	}
}

// block walks a block after the parts of its statement's head, which share its scope.
func (w *walker) block(b *syntax.BlockStmt, head ...syntax.IExpr) {
	if b != nil {
		w.declare(1, b.Declared...)
		w.exprs(head...)
		w.statements(b.List...)
		w.declare(-1, b.Declared...)
	}
}

func (w *walker) eachLoop(target, items syntax.IExpr, body *syntax.BlockStmt) {
	w.declare(1, body.Declared...)
	w.loopTarget(target)
	w.expr(items)
	w.statements(body.List...)
	w.declare(-1, body.Declared...)
}

func (w *walker) statements(list ...syntax.IStmt) {
	for _, statement := range list {
		w.statement(statement)
	}
}

func (w *walker) statement(statement syntax.IStmt) {
	switch s := statement.(type) {
	case *syntax.ExprStmt:
		if unary, ok := s.Value.(*syntax.UnaryExpr); ok {
			w.unary(unary, true)
		} else {
			w.expr(s.Value)
		}
	case *syntax.ReturnStmt:
		w.expr(s.Value)
	case *syntax.ThrowStmt:
		w.expr(s.Value)
	case *syntax.BlockStmt:
		w.block(s)
	case *syntax.IfStmt:
		w.expr(s.Cond)
		w.statements(s.Body, s.Else)
	case *syntax.WhileStmt:
		w.expr(s.Cond)
		w.statement(s.Body)
	case *syntax.DoWhileStmt:
		w.statement(s.Body)
		w.expr(s.Cond)
	case *syntax.ForStmt:
		w.block(s.Body, s.Init, s.Cond, s.Post)
	case *syntax.ForInStmt:
		w.eachLoop(s.Init, s.Value, s.Body)
	case *syntax.ForOfStmt:
		w.eachLoop(s.Init, s.Value, s.Body)
	case *syntax.SwitchStmt:
		w.expr(s.Init)
		w.declare(1, s.Declared...)
		for _, clause := range s.List {
			w.expr(clause.Cond)
			w.statements(clause.List...)
		}
		w.declare(-1, s.Declared...)
	case *syntax.TryStmt:
		w.block(s.Body)
		if s.Catch != nil {
			w.function(syntax.Params{Rest: s.Binding}, s.Catch, w.async)
		}
		w.block(s.Finally)
	case *syntax.LabelledStmt:
		w.sawRare = true
		w.seek(s.Label, false)
		w.statement(s.Value)
	case *syntax.BranchStmt:
		w.sawRare = true
		if s.Label != nil {
			w.seek(s.Label, false)
		}
	case *syntax.DirectivePrologueStmt:
		w.seek(s.Value, false)
	case *syntax.WithStmt:
		w.fail("with statements cannot be used in a template")
	default:
		w.definition(s)
	}
}
