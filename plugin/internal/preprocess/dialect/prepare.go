// Package dialect bridges the gaps between what people write in Vue's stylesheets and what
// Sass, Less and Stylus accept.
package dialect

import (
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

// Vue's deep combinators are not CSS, and the tools reject or mangle them. Each travels
// through a tool as a class selector, which nests and extends as a combinator should.
var combinators = [...]struct{ written, disguise string }{
	{">>>", ".esvue-deep-arrows"},
	{"/deep/", ".esvue-deep-slashes"},
}

// Prepare returns a stylesheet as its tool should read it. lang is scss, sass, less or stylus.
func Prepare(text source.Text, lang string) (source.Text, error) {
	text, err := InUTF8(text, lang)
	code := text.Code
	if !strings.Contains(code, ">>>") && !strings.Contains(code, "/deep/") && !strings.Contains(code, "@warn") {
		return text, err
	}
	var edits []source.Edit
	for r := style.NewReader(code, lang); r.Next(); {
		if r.Kind != style.Symbol || r.Literal {
			continue
		}
		if edit, ok := rewrite(code, r.Start, lang); ok {
			edits = append(edits, edit)
			r.End = edit.End
		}
	}
	return text.Edit(edits), err
}

// InUTF8 refuses a stylesheet in another encoding, unless that shows only in comments, where it does no harm. Those it mends.
func InUTF8(text source.Text, lang string) (source.Text, error) {
	if utf8.ValidString(text.Code) {
		return text, nil
	}
	var edits []source.Edit
	for r := style.NewReader(text.Code, lang); r.Next(); {
		if r.Kind == style.Comment {
			edits = append(edits, source.Edit{Start: r.Start, End: r.End, Text: strings.ToValidUTF8(r.Code(), "?")})
		}
	}
	text = text.Edit(edits)
	return text, text.CheckEncoding(0, len(text.Code))
}

func rewrite(code string, at int, lang string) (source.Edit, bool) {
	// Sass reports where a @debug is, and not where a @warn is.
	if (lang == "scss" || lang == "sass") && startsRule(code[at:], "@warn") {
		return source.Edit{Start: at, End: at + len("@warn"), Text: "@debug"}, true
	}
	for _, c := range combinators {
		if strings.HasPrefix(code[at:], c.written) {
			edit := source.Edit{Start: at, End: at + len(c.written), Text: c.disguise}
			if at > 0 && code[at-1] > ' ' {
				edit.Text = " " + edit.Text
			}
			if edit.End < len(code) && code[edit.End] > ' ' {
				edit.Text += " "
			}
			return edit, true
		}
	}
	return source.Edit{}, false
}

// Restore undoes Prepare in a tool's output.
func Restore(css source.Text) source.Text {
	var edits []source.Edit
	for _, c := range combinators {
		for at := 0; ; {
			next := strings.Index(css.Code[at:], c.disguise)
			if next < 0 {
				break
			}
			at += next + len(c.disguise)
			edits = append(edits, source.Edit{Start: at - len(c.disguise), End: at, Text: c.written})
		}
	}
	return css.Edit(edits)
}

func startsRule(code, keyword string) bool {
	rest, ok := strings.CutPrefix(code, keyword)
	return ok && rest != "" && strings.IndexByte(" \t\r\n\"'$(", rest[0]) >= 0
}
