package vue3

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/html"
)

// A tagWriter writes the start tag of an element for the server.
type tagWriter struct {
	*transformer
	el      *node
	parts   *code // a group
	content *code // what replaces the element's children, or nil

	// Bound and plain classes, and likewise styles, end up in one attribute.
	boundClass, boundStyle *code // the calls that render them
	plainClass, plainStyle *attribute
	classPart, stylePart   *code // the markup of the plain ones
}

func (t *transformer) serverElement(n *node) *code {
	t.checkVersion(n, noHelper)
	selectModel := t.selectModel
	model := n.find(vModel)
	if n.tag == "select" && model != nil {
		t.selectModel = model.expr
	}
	children := t.serverNodes(n.children, placement{})

	attrs := n.attrs
	if i := slices.IndexFunc(attrs, func(a attribute) bool { return a.directive == vShow }); i >= 0 {
		attrs = slices.Concat(attrs[:i], attrs[i+1:], attrs[i:i+1]) // its style must win
	}
	w := tagWriter{transformer: t, el: n, parts: t.group(t.markup("<"), t.markup(n.tag))}
	isMerged := n.bindsUnknownNames() || n.has(vCustom) || n.has(vIs)
	if isMerged {
		w.mergedAttributes(attrs)
	}
	for i := range attrs {
		if a := &attrs[i]; isContent(n, a) {
			w.setContent(a, isMerged)
		} else if !isMerged {
			w.attribute(a)
		}
	}
	if w.boundClass != nil && w.plainClass != nil {
		w.addArgument(w.boundClass, t.quoted(w.plainClass.value))
		*w.classPart = *t.group()
	}
	t.add(w.parts, t.scopeMarkup())
	if n.tag == "option" && selectModel != nil {
		t.add(w.parts, t.selectedMarkup(n, selectModel))
	}
	if t.inSlot {
		t.add(w.parts, t.embed(t.raw("_scopeId")))
	}
	t.add(w.parts, t.markup(">"), cmp.Or(w.content, children))
	if !isVoid(n.tag) {
		t.add(w.parts, t.markup("</"), t.markup(n.tag), t.markup(">"))
	}
	return w.parts
}

// isContent reports whether an attribute stands for the content of its element.
func isContent(el *node, a *attribute) bool {
	return a.directive == vHTML || a.directive == vText || el.tag == "textarea" && (a.directive == vModel || a.sets("value"))
}

func (w *tagWriter) setContent(a *attribute, isMerged bool) {
	if a.directive == vModel {
		w.serverModel(w.el, a) // for its checks
	}
	switch {
	case a.directive == vHTML:
		w.content = w.embed(w.format("(%) ?? ''", w.valueOf(a.expr)))
	case a.directive == plain:
		w.content = w.markup(escapeHTML(a.value))
	case a.directive != vBind || !isMerged:
		w.content = w.serverText(textPart{expr: a.expr})
	}
}

// mergedAttributes leaves all the attributes to the runtime, as some of their names are not known.
func (w *tagWriter) mergedAttributes(attrs []attribute) {
	el := w.el
	b := w.buildProps(el, attrs, false)
	props := w.serverProps(b)
	if props == nil {
		return
	}
	hasOwnContent := el.has(vText) || el.has(vHTML)
	var kept *code // the variable that holds the props
	keep := func() {
		if kept == nil {
			kept = w.raw("_temp" + strconv.Itoa(len(w.temporaries)))
			w.temporaries = append(w.temporaries, kept.text)
			props = w.format("% = %", kept, props)
		}
	}
	switch model := el.find(vModel); {
	case el.tag == "textarea":
		if text, isPlain := plainContent(el); isPlain && !hasOwnContent && model == nil {
			keep()
			w.content = w.embed(w.call(ssrInterpolate, w.format(`("value" in %) ? %.value : %`, kept, kept, w.quoted(text))))
		}
	case model != nil && (el.tag == "input" || w.options.IsCustomElement(el.tag)):
		keep()
		props = w.format("(%, %)", props, w.call(mergeProps, kept, w.call(ssrGetDynamicModelProps, kept, w.valueOf(model.expr))))
	}
	if el.tag != "textarea" && el.tag != "input" && len(b.runtime) > 0 && len(el.children) == 0 && !hasOwnContent {
		keep() // a directive can give the content
		text := w.call(ssrInterpolate, w.format("%.textContent", kept))
		w.content = w.embed(w.format(`("textContent" in %) ? % : %.innerHTML ?? ''`, kept, text, kept))
	}
	w.add(w.parts, w.embed(w.withTag(w.call(ssrRenderAttrs, props))))
}

// plainContent returns the text in an element, unless it has an interpolation.
func plainContent(el *node) (text string, isPlain bool) {
	if len(el.children) == 0 {
		return "", true
	}
	if !el.children[0].isPlainText() {
		return "", false
	}
	return el.children[0].parts[0].text, true
}

// withTag passes the tag to a helper, where it changes how attributes are written.
func (w *tagWriter) withTag(call *code) *code {
	tag := w.el.tag
	if tag == "textarea" || strings.Contains(tag, "-") || html.IsSVGTag(tag) && (w.el.space == inSVG || !html.IsTag(tag)) {
		w.add(call, w.quoted(tag))
	}
	return call
}

func (w *tagWriter) attribute(a *attribute) {
	if w.el.tag == "input" && (a.sets("true-value") || a.sets("false-value")) {
		return
	}
	switch a.directive {
	case plain:
		w.plainAttribute(a)
	case vSlot:
		w.failMisplacedSlot(a)
	case vShow:
		w.boundAttribute(a, "style", w.shownStyle(a))
	case vBind:
		if name, key := w.boundName(a); key == nil {
			w.boundAttribute(a, name, w.valueOf(a.expr))
		}
	case vModel:
		if c := w.serverModel(w.el, a); c != nil && c.kind == codeProperty {
			w.boundAttribute(a, c.text, c.value)
		} else if c != nil {
			w.add(w.parts, w.embed(c))
		}
	}
}

func (w *tagWriter) plainAttribute(a *attribute) {
	if a.name == "key" || a.name == "ref" {
		return
	}
	if a.name == "style" && a.hasValue && w.boundStyle != nil {
		w.addArgument(w.boundStyle, w.styleObject(a.value))
		return
	}
	part := w.markup(plainMarkup(w.plainName(a.name), a))
	w.add(w.parts, part)
	switch {
	case a.name == "class" && a.hasValue:
		w.plainClass, w.classPart = a, part
	case a.name == "style" && a.hasValue:
		w.plainStyle, w.stylePart = a, part
	}
}

// plainName returns the attribute for one that the browser would set as a DOM property, such as className.
func (w *tagWriter) plainName(name string) string {
	el := w.el
	isProperty := false
	switch name {
	case "className":
		isProperty = el.space != inSVG
	case "acceptCharset":
		isProperty = el.tag == "form"
	case "htmlFor":
		isProperty = el.tag == "label" || el.tag == "output" || el.tag == "script"
	case "httpEquiv":
		isProperty = el.tag == "meta"
	}
	if isProperty && !w.options.IsCustomElement(el.tag) && el.attr(names.Attribute(name)) == nil {
		return names.Attribute(name)
	}
	return name
}

func (w *tagWriter) boundAttribute(a *attribute, name string, value *code) {
	written := name
	if !strings.Contains(w.el.tag, "-") {
		written = names.Attribute(name)
	}
	switch {
	case name == "key", name == "ref":
	case name == "class":
		w.boundClass = w.call(ssrRenderClass, value)
		w.add(w.parts, w.markup(` class="`), w.embed(w.boundClass), w.markup(`"`))
	case name == "style":
		w.style(value)
	case isBooleanAttribute(written):
		w.add(w.parts, w.switchMarkup(written, value))
	case written == "hidden":
		w.add(w.parts, w.embed(w.call(ssrRenderDynamicAttr, w.quoted(name), value)))
	case strings.ContainsAny(name, `"'`):
		w.fail(a.nameSpan(), "%s cannot be the name of an attribute in markup", name)
	default:
		w.add(w.parts, w.embed(w.call(ssrRenderAttr, w.quoted(name), value)))
	}
}

// switchMarkup writes an attribute that is either there or not.
func (t *transformer) switchMarkup(name string, value *code) *code {
	return t.embed(t.format(`(%) ? % : ""`, t.call(ssrIncludeBooleanAttr, value), t.quoted(" "+name)))
}

func (w *tagWriter) style(value *code) {
	if w.boundStyle != nil {
		w.addArgument(w.boundStyle, value)
		return
	}
	w.boundStyle = w.call(ssrRenderStyle, value)
	part := w.group(w.markup(` style="`), w.embed(w.boundStyle), w.markup(`"`))
	if w.plainStyle == nil {
		w.add(w.parts, part)
		return
	}
	w.boundStyle.list[0] = w.array(w.styleObject(w.plainStyle.value), value)
	*w.stylePart = *part
}

// addArgument adds a class or a style to the call that renders them.
func (w *tagWriter) addArgument(call, value *code) {
	if call.list[0].kind != codeArray {
		call.list[0] = w.array(call.list[0])
	}
	w.add(call.list[0], value)
}
