package vue3

import "github.com/esvue/esvue/compiler/internal/names"

func (b *propsBuilder) bind(a *attribute) {
	switch {
	case !a.hasArg():
		b.finishObject()
		b.markLoopRef()
		b.addSource(b.valueOf(a.expr))
		return
	case a.arg == "is" && isComponentTag(b.el.tag):
		return
	case a.arg == "key":
		b.isBlock = true
	case a.arg == "ref":
		b.markLoopRef()
	}
	b.hasPropModifier = b.hasPropModifier || a.isProperty || a.hasModifier("prop")
	name, key := b.boundName(a)
	b.setBound(b.keyed(name, key, b.valueOf(a.expr)), a.expr.constant == varies)
}

// boundName returns the name that v-bind sets or, if that is dynamic, the code for it.
// A "." before it tells the runtime to set a DOM property, and a "^" an attribute.
func (t *transformer) boundName(a *attribute) (name string, key *code) {
	prefix := ""
	if (a.isProperty || a.hasModifier("prop")) && !t.options.Server {
		prefix = "."
	}
	if a.hasModifier("attr") && !t.options.Server {
		prefix = "^" + prefix
	}
	if a.dynamicArg == nil {
		if a.hasModifier("camel") {
			return prefix + names.Camelize(a.arg), nil
		}
		return prefix + a.arg, nil
	}
	key = t.format(`(%) || ""`, t.valueOf(a.dynamicArg))
	if a.hasModifier("camel") {
		key = t.call(camelize, key)
	}
	switch {
	case prefix == "":
		return "", key
	case a.dynamicArg.isAtom():
		return "", t.format("`%${%}`", t.raw(prefix), key)
	}
	return "", t.format("% + (%)", t.quoted(prefix), key)
}
