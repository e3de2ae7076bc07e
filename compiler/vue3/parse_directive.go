package vue3

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
)

// readDirectives takes apart the attributes of a tag that are directives, and reads their expressions.
func (p *parser) readDirectives(el *node) {
	for i := range el.attrs {
		if p.verbatim == nil && el.attrs[i].name == "v-pre" {
			p.verbatim = el
			el.attrs = slices.Delete(el.attrs, i, i+1)
			break
		}
	}
	for i := range el.attrs {
		a := &el.attrs[i]
		switch first := a.name[0]; {
		case first != ':' && first != '@' && first != '#' && first != '.' && !strings.HasPrefix(a.name, "v-"):
			p.plainAttribute(a)
		case p.verbatim == nil:
			p.directiveName(a)
			p.directiveValue(a)
			el.directives |= 1 << a.directive
		}
	}
}

func (p *parser) plainAttribute(a *attribute) {
	if a.name == "class" {
		a.value, _ = html.Trim(markup.Condense(a.value, markup.IsSpace))
		return
	}
	for i := 1; i < len(a.name); i++ {
		if isNotInName[a.name[i]] {
			p.fail(span{a.start + int32(i), a.nameEnd}, "the name of an attribute cannot contain %c", a.name[i])
			return
		}
	}
}

// directiveName splits what stands before the "=" into a name, an argument and modifiers.
func (p *parser) directiveName(a *attribute) {
	rest := a.name[1:]
	switch a.name[0] {
	case ':', '.':
		a.isProperty = a.name[0] == '.'
		a.name = "bind"
	case '@':
		a.name = "on"
	case '#':
		a.name = "slot"
	default:
		end := len("v-")
		for end < len(a.name) && a.name[end] != ':' && a.name[end] != '.' {
			end++
		}
		rest = strings.TrimPrefix(a.name[end:], ":")
		a.name = a.name[len("v-"):end]
	}
	if a.name == "" {
		p.fail(a.nameSpan(), `a directive needs a name after "v-"`)
	}
	a.directive = directiveNamed(a.name)

	start := int(a.nameEnd) - len(rest)
	end := argumentEnd(rest)
	if end < 0 {
		p.failWith("A dynamic argument cannot contain spaces.", spanOf(start, int(a.nameEnd)), `this "[" has no "]"`)
		a.arg = rest
		return
	}
	a.modifiers = rest[end:]
	switch {
	case strings.HasPrefix(rest, "["):
		a.dynamicArg = p.expression(rest[1:end-1], spanOf(start+1, start+end-1), js.Value)
		if a.dynamicArg.isBlank {
			p.fail(a.nameSpan(), "a dynamic argument needs an expression in its brackets")
		}
	case a.directive == vSlot && end > 0:
		a.arg = rest // a slot has no modifiers, so its name can have dots
	default:
		a.arg = rest[:end]
	}
}

// argumentEnd returns the offset of the first dot outside brackets, or -1 if a bracket stays open.
func argumentEnd(text string) int {
	depth := 0
	for i, c := range []byte(text) {
		switch {
		case c > ']': // as most are
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case c == '.' && depth == 0:
			return i
		}
	}
	if depth > 0 {
		return -1
	}
	return len(text)
}

var directiveNames = [vCustom]string{
	vBind: "bind", vOn: "on", vModel: "model", vShow: "show", vHTML: "html", vText: "text", vCloak: "cloak", vIf: "if",
	vElseIf: "else-if", vElse: "else", vFor: "for", vSlot: "slot", vOnce: "once", vMemo: "memo", vPre: "pre", vIs: "is",
}

func directiveNamed(name string) directive {
	if i := slices.Index(directiveNames[:], name); i > 0 {
		return directive(i)
	}
	return vCustom
}

func (p *parser) directiveValue(a *attribute) {
	switch {
	case a.directive == vFor:
		p.loop(a)
	case a.directive == vBind && !a.hasValue && a.hasArg():
		p.sameName(a)
	case !a.hasValue:
	case a.directive == vSlot:
		a.expr = p.expression(a.value, a.valueAt, js.Params)
	case a.directive == vOn && a.hasArg() && hasStatements(a.value):
		a.expr = p.expression(a.value, a.valueAt, js.Statements)
	default:
		a.expr = p.expression(a.value, a.valueAt, js.Value)
	}
	if a.hasExpression() {
		return
	}
	switch a.directive {
	case vOn:
		if a.hasArg() && (a.hasValue || a.modifiers != "") {
			return
		}
	case vShow, vText:
		if a.hasValue {
			return
		}
	case vBind, vModel, vHTML, vIf, vElseIf, vMemo:
	default:
		return
	}
	p.fail(a.span, "v-%s needs an expression", a.name)
	a.expr = p.placeholder(a.span)
}

// placeholder stands in for an expression that has been reported, so that later stages find the other faults.
func (p *parser) placeholder(at span) *expression {
	e := p.generated("undefined", at)
	e.isBroken = true
	return e
}

// generated returns an expression that the compiler has written, in which no name needs resolving.
func (s *session) generated(code string, at span) *expression {
	e := s.expressions.One()
	e.span = span{at.start, at.start}
	e.Code = code
	return e
}

// sameName reads :my-name as :my-name="myName".
func (p *parser) sameName(a *attribute) {
	if a.dynamicArg != nil {
		p.fail(a.span, "v-bind needs an expression when its argument is dynamic")
		a.expr = p.placeholder(a.span)
		return
	}
	end := int(a.nameEnd) - len(a.modifiers)
	a.expr = p.expression(names.Camelize(a.arg), spanOf(end-len(a.arg), end), js.Value)
}

// loop reads "(value, key, index) in source". An alias that is left out, as in (, i), is nil.
func (p *parser) loop(a *attribute) {
	keyword := markup.LoopKeyword(a.value)
	if keyword < 0 || isBlank(a.value[keyword+len("in"):]) {
		p.failWith(`Write it as "item in list".`, a.span, "invalid v-for expression")
		a.expr = p.placeholder(a.span)
		return
	}
	trim := func(start, end int) (int, int) {
		text, cut := html.Trim(a.value[start:end])
		return start + cut, start + cut + len(text)
	}
	read := func(start, end int, form js.Form) *expression {
		start, end = trim(start, end)
		if start == end {
			return nil
		}
		return p.expression(a.value[start:end], p.partOf(a.value, a.valueAt, start, end), form)
	}
	a.expr = cmp.Or(read(keyword+len("in"), len(a.value), js.Value), p.placeholder(a.span))

	start, end := trim(0, keyword)
	if start < end && a.value[start] == '(' {
		start++
	}
	if start < end && a.value[end-1] == ')' {
		end--
	}
	a.aliases = make([]*expression, 0, 3)
	for len(a.aliases) < 2 {
		comma := start + strings.LastIndexAny(a.value[start:end], ",}])>")
		if comma < start || a.value[comma] != ',' {
			break
		}
		a.aliases = append(a.aliases, read(comma+1, end, js.Params))
		end = comma
	}
	a.aliases = append(a.aliases, read(start, end, js.Params))
	slices.Reverse(a.aliases)
}
