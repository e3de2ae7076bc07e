package page

import (
	"fmt"
	"html"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"
	nethtml "golang.org/x/net/html"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// escapeHoles returns the edits that put each value into its hole, escaped so that it stays text there.
func escapeHoles(page string, holes []hole) []source.Edit {
	var edits []source.Edit
	page = maskActions(page)
	var previous token
	for _, t := range tokenize(page) {
		if len(holes) > 0 && holes[0].at < t.end {
			escape := escaperFor(page, t, previous)
			for ; len(holes) > 0 && holes[0].at < t.end; holes = holes[1:] {
				edits = append(edits, source.Edit{Start: holes[0].at, End: holes[0].at + 1, Text: escape(holes[0])})
			}
		}
		previous = t
	}
	for _, h := range holes { // in a tag that the page never closes
		edits = append(edits, source.Edit{Start: h.at, End: h.at + 1, Text: html.EscapeString(h.value)})
	}
	return edits
}

// An escaper returns the text for a hole.
type escaper func(hole) string

func escaperFor(page string, t, previous token) escaper {
	if t.kind == nethtml.StartTagToken {
		return attributeEscaper(page, attributesOf(page, t))
	}
	if t.kind == nethtml.TextToken && previous.kind == nethtml.StartTagToken {
		kind := strings.ToLower(attributesOf(page, previous).value("type"))
		isCode := kind == "" || kind == "module" || kind == "importmap" || strings.Contains(kind, "script") || strings.HasSuffix(kind, "json")
		if previous.name == "script" && isCode {
			return scriptEscaper(page, t.start, t.end)
		} else if previous.name == "style" {
			return styleEscaper(page, t.start, t.end)
		}
	}
	return func(h hole) string { return html.EscapeString(h.value) }
}

func attributeEscaper(page string, all attributes) escaper {
	inner := map[int]escaper{} // for the code in an attribute, by where it starts
	return func(h hole) string {
		index, _ := slices.BinarySearchFunc(all, h.at+1, func(a attribute, end int) int { return a.end - end })
		if index == len(all) || h.at < all[index].start {
			return html.EscapeString(h.value)
		}
		a, value := all[index], h.value
		if inner[a.start] == nil && strings.HasPrefix(a.name, "on") {
			inner[a.start] = scriptEscaper(page, a.start, a.end)
		} else if inner[a.start] == nil && a.name == "style" {
			inner[a.start] = styleEscaper(page, a.start, a.end)
		}
		if escape := inner[a.start]; escape != nil {
			value = escape(h)
		}
		value = html.EscapeString(value)
		if a.isQuoted {
			return value
		}
		if value == "" && a.end-a.start == 1 {
			return `""` // or the next attribute would become the value
		}
		return escapeEach(value, " \t\r\n\f=`", "&#%d;")
	}
}

// scriptEscaper escapes for JavaScript or JSON. Outside a string, a value is code, such as a number or an object.
func scriptEscaper(page string, start, end int) escaper {
	tokens, err := js.ScanModule(strings.ReplaceAll(page[start:end], string(masked), "_"), 0)
	return func(h hole) string {
		if err == nil && isCodeAt(tokens, h.at-start) {
			// Any of these can only be in a string of the value's own.
			return strings.NewReplacer("</", `\u003c/`, "<!", `\u003c!`).Replace(h.value)
		}
		// JSON has only this form of escape for most of them.
		return escapeEach(h.value, "\\\"'`$<*\u2028\u2029"+controls, `\u%04x`)
	}
}

// isCodeAt reports whether an offset lies outside strings, comments and regular expressions.
func isCodeAt(tokens *js.Tokens, offset int) bool {
	i, _ := slices.BinarySearchFunc(tokens.List, offset+1, func(t js.Token, end int) int { return t.End - end })
	if i == len(tokens.List) || offset < tokens.List[i].Start {
		return false
	}
	return syntax.IsIdentifierName(tokens.Type(i)) || syntax.IsNumeric(tokens.Type(i))
}

// styleEscaper escapes for CSS. Outside a string, a value is code, such as a colour.
func styleEscaper(page string, start, end int) escaper {
	at := start
	var quote byte
	return func(h hole) string {
		for ; at < min(h.at, end); at++ {
			switch c := page[at]; {
			case c == '\\':
				at++
			case c == quote || c == '\n':
				quote = 0
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			}
		}
		if quote == 0 {
			return escapeEach(h.value, "<{}", `\%x `)
		}
		return escapeEach(h.value, "\\\"'<"+controls, `\%x `)
	}
}

const controls = "\x00\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"

// escapeEach writes each of some characters as its number in a format.
func escapeEach(value, characters, format string) string {
	var escaped strings.Builder
	for _, c := range value {
		if strings.ContainsRune(characters, c) {
			fmt.Fprintf(&escaped, format, c)
		} else {
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}
