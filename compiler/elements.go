package compiler

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
)

// What Vue's web platform knows about elements. Tags that it does not know, however
// standard, may be components.

func isNativeTag(tag string) bool { return isHTMLTag(tag) || isSVGTag(tag) }

func isHTMLTag(tag string) bool {
	return html.IsTag(tag) || tag == "content" || tag == "element" || tag == "menuitem" || tag == "rtc" || tag == "shadow"
}

func isSVGTag(tag string) bool {
	switch strings.ToLower(tag) {
	case "animate", "circle", "clippath", "cursor", "defs", "desc", "ellipse", "filter", "font-face", "foreignobject",
		"g", "glyph", "image", "line", "marker", "mask", "missing-glyph", "path", "pattern", "polygon", "polyline",
		"rect", "svg", "switch", "symbol", "text", "textpath", "tspan", "use", "view":
		return true
	}
	return false
}

// endsSibling reports whether a start tag ends an open element of its own name.
func endsSibling(tag string) bool {
	switch tag {
	case "colgroup", "dd", "dt", "li", "options", "p", "td", "tfoot", "th", "thead", "tr":
		return true
	}
	return false
}

// endsParagraph reports whether a start tag ends an open <p>.
func endsParagraph(tag string) bool {
	switch tag {
	case "address", "article", "aside", "base", "blockquote", "body", "caption", "col", "colgroup", "dd", "details",
		"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5",
		"h6", "head", "header", "hgroup", "hr", "html", "legend", "li", "menuitem", "meta", "optgroup", "option",
		"param", "rp", "rt", "source", "style", "summary", "tbody", "td", "tfoot", "th", "thead", "title", "tr", "track":
		return true
	}
	return false
}

// needsProperty reports whether binding an attribute would not change the element's state.
func needsProperty(el *Element, name string) bool {
	switch name {
	case "value":
		switch el.Tag {
		case "input", "textarea", "option", "select", "progress":
			return el.attrValue("type") != "button"
		}
	case "selected":
		return el.Tag == "option"
	case "checked":
		return el.Tag == "input"
	case "muted":
		return el.Tag == "video"
	}
	return false
}

// isGlobal reports whether a free name in a template is not a member of the instance.
func isGlobal(name string) bool {
	switch name {
	case "Array", "BigInt", "Boolean", "Date", "Infinity", "Intl", "JSON", "Map", "Math", "NaN", "Number", "Object",
		"RegExp", "Set", "String", "arguments", "decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent",
		"isFinite", "isNaN", "parseFloat", "parseInt", "require", "undefined", "_c":
		return true
	}
	return false
}
