package vue3

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/compiler/vue3/internal/constant"
)

// A run of static nodes becomes one string of markup at either of these sizes, where the browser parses faster than Vue creates.
const (
	manyNodes                  = 20
	manyElementsWithAttributes = 5
)

// A tally counts what is in a run of static nodes.
type tally struct{ nodes, withAttributes int }

func (sum *tally) add(n *node) {
	sum.nodes++
	sum.withAttributes += min(len(n.attrs), 1)
	for _, child := range n.children {
		sum.add(child)
	}
}

// stringifyRuns gives the first node of each long run the code for all of it. It returns the nodes that still have code.
func (t *transformer) stringifyRuns(list []*node, isStatic func(*node) bool) []*node {
	for start := 0; start < len(list); start++ {
		var sum tally
		end := start
		for end < len(list) && list[end].kind != nodeComment && isStatic(list[end]) && !needsTable(list[end].tag) && t.fitsMarkup(list[end]) {
			sum.add(list[end])
			end++
		}
		if sum.nodes >= manyNodes || sum.withAttributes >= manyElementsWithAttributes {
			t.stringify(list[start:end])
		}
		start = end
	}
	return slices.DeleteFunc(list, func(n *node) bool { return n.code.kind == codeNothing })
}

// needsTable reports whether the browser drops a tag that it parses outside a table.
func needsTable(tag string) bool {
	switch tag {
	case "caption", "thead", "tr", "th", "tbody", "td", "tfoot", "colgroup", "col":
		return true
	}
	return false
}

// fitsMarkup reports whether markup would mean the same as the vnode of a static node.
func (t *transformer) fitsMarkup(n *node) bool {
	for i := range n.attrs {
		if !t.attributeFitsMarkup(n, &n.attrs[i]) {
			return false
		}
	}
	return !slices.ContainsFunc(n.children, func(child *node) bool { return !t.fitsMarkup(child) })
}

func (t *transformer) attributeFitsMarkup(el *node, a *attribute) bool {
	switch a.directive {
	case plain:
		return isKnownAttribute(a.name, el.space)
	case vBind:
		name, _ := t.boundName(a)
		// An option's value keeps its type, and a custom element decides what true means.
		keepsType := el.tag == "option" && el.space == inHTML && name == "value" || isSwitch(name) && t.options.IsCustomElement(el.tag)
		return isKnownAttribute(name, el.space) && a.expr.isAtom() && a.expr.constant == literal && !keepsType
	}
	return a.directive != vOn
}

// isSwitch reports whether a false value leaves an attribute out.
func isSwitch(name string) bool { return name == "hidden" || isBooleanAttribute(name) }

// stringify replaces the code of a run of nodes, unless a value in it is too hard to work out.
func (t *transformer) stringify(run []*node) {
	w := markupWriter{transformer: t}
	for _, n := range run {
		w.node(n)
	}
	if w.failed {
		return
	}
	for _, n := range run {
		*n.code = code{kind: codeNothing}
	}
	*run[0].code = *t.call(createStaticVNode, t.quoted(w.out.String()), t.number(int32(len(run))))
}

var htmlEscaper = strings.NewReplacer(`"`, "&quot;", "&", "&amp;", "'", "&#39;", "<", "&lt;", ">", "&gt;")

func escapeHTML(text string) string { return htmlEscaper.Replace(text) }

type markupWriter struct {
	*transformer
	out    strings.Builder
	failed bool
}

func (w *markupWriter) write(texts ...string) {
	for _, text := range texts {
		w.out.WriteString(text)
	}
}

func (w *markupWriter) evaluate(e *expression) constant.Value {
	value, ok := constant.Evaluate(e.Code)
	w.failed = w.failed || !ok
	return value
}

func (w *markupWriter) node(n *node) {
	switch n.kind {
	case nodeComment:
		w.write("<!--", escapeHTML(n.tag), "-->")
	case nodeText:
		for _, part := range n.parts {
			if part.expr != nil {
				part.text = constant.Display(w.evaluate(part.expr))
			}
			w.write(escapeHTML(part.text))
		}
	default:
		w.element(n)
	}
}

func (w *markupWriter) element(n *node) {
	w.write("<", n.tag)
	content := ""
	for i := range n.attrs {
		switch a := &n.attrs[i]; a.directive {
		case vHTML:
			if value := w.evaluate(a.expr); !constant.IsNullish(value) {
				content = constant.String(value)
			}
		case vText:
			content = escapeHTML(constant.Display(w.evaluate(a.expr)))
		case vBind:
			w.boundAttribute(a)
		case plain:
			w.write(plainMarkup(a.name, a))
		}
	}
	if w.options.ScopeID != "" {
		w.write(" ", w.options.ScopeID)
	}
	w.write(">", content)
	for _, child := range n.children {
		w.node(child)
	}
	if !isVoid(n.tag) {
		w.write("</", n.tag, ">")
	}
}

// plainMarkup returns a plain attribute as markup, with a space before it.
func plainMarkup(name string, a *attribute) string {
	if !a.hasValue {
		return " " + name
	}
	value := a.value
	if name == "style" {
		var style strings.Builder
		for _, d := range markup.Declarations(value) {
			style.WriteString(constant.Declaration(d.Property, d.Value))
		}
		value = style.String()
	}
	return " " + name + `="` + escapeHTML(value) + `"`
}

func (w *markupWriter) boundAttribute(a *attribute) {
	name, _ := w.boundName(a)
	value := w.evaluate(a.expr)
	if constant.IsNullish(value) || isSwitch(name) && !constant.IsTruthy(value) && value != "" {
		return
	}
	text := constant.String(value)
	switch name {
	case "class":
		text = constant.Class(value)
	case "style":
		text = constant.Style(value)
	}
	w.write(" ", name, `="`, escapeHTML(text), `"`)
}
