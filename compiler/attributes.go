package compiler

import "strings"

// What vue-server-renderer knows about attributes, so that joined strings equal what it renders from nodes.

var editableModes = []string{"caret", "events", "plaintext-only", "typing"}

func isBooleanAttribute(name string) bool {
	switch name {
	case "allowfullscreen", "async", "autofocus", "autoplay", "checked", "compact", "controls", "declare", "default",
		"defaultchecked", "defaultmuted", "defaultselected", "defer", "disabled", "enabled", "formnovalidate", "hidden",
		"indeterminate", "inert", "ismap", "itemscope", "loop", "multiple", "muted", "nohref", "noresize", "noshade",
		"novalidate", "nowrap", "open", "pauseonexit", "readonly", "required", "reversed", "scoped", "seamless",
		"selected", "sortable", "truespeed", "typemustmatch", "visible":
		return true
	}
	return false
}

// isRenderedProperty reports whether a DOM property appears in server HTML as this attribute.
func isRenderedProperty(name string) bool {
	switch name {
	case "accept", "accept-charset", "accesskey", "action", "align", "alt", "async", "autocomplete", "autofocus",
		"autoplay", "autosave", "bgcolor", "border", "buffered", "challenge", "charset", "checked", "cite", "class",
		"code", "codebase", "color", "cols", "colspan", "content", "contenteditable", "contextmenu", "controls",
		"coords", "data", "datetime", "default", "defer", "dir", "dirname", "disabled", "download", "draggable",
		"dropzone", "email", "enctype", "file", "for", "form", "formaction", "headers", "height", "hidden", "high",
		"href", "hreflang", "http-equiv", "icon", "id", "ismap", "itemprop", "keytype", "kind", "label", "lang",
		"language", "list", "loop", "low", "manifest", "max", "maxlength", "media", "method", "min", "multiple",
		"muted", "name", "novalidate", "open", "optimum", "password", "pattern", "ping", "placeholder", "poster",
		"preload", "radiogroup", "readonly", "rel", "required", "reversed", "rows", "rowspan", "sandbox", "scope",
		"scoped", "seamless", "selected", "shape", "size", "sizes", "span", "spellcheck", "src", "srcdoc", "srclang",
		"srcset", "start", "step", "style", "summary", "tabindex", "target", "text", "title", "type", "usemap",
		"value", "width", "wrap":
		return true
	}
	return strings.HasPrefix(name, "data-") || strings.HasPrefix(name, "aria-")
}
