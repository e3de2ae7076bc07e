// Package dialect bridges the gaps between what people write in Vue 2 stylesheets and what
// Sass, Less and Stylus accept.
package dialect

import (
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/source"
)

// Vue's deep combinators are not CSS, and the tools reject or mangle them. Each travels
// through a tool as a class selector, which nests and extends as a combinator should.
var combinators = [...]struct{ written, disguise string }{
	{">>>", ".esvue-deep-arrows"},
	{"/deep/", ".esvue-deep-slashes"},
}

// Prepare returns a stylesheet as its tool should read it. lang is scss, sass, less or stylus.
func Prepare(text source.Text, lang string) (source.Text, error) {
	code := text.Code
	valid := utf8.ValidString(code)
	if valid && !strings.Contains(code, ">>>") && !strings.Contains(code, "/deep/") && !strings.Contains(code, "@warn") {
		return text, nil
	}
	var edits []source.Edit
	for at := 0; at < len(code); {
		rest := code[at:]
		size := commentSize(rest, lang)
		if size > 0 && !valid { // old files have comments in old encodings, which do no harm
			edits = append(edits, source.Edit{Start: at, End: at + size, Text: strings.ToValidUTF8(rest[:size], "?")})
		}
		if size == 0 {
			size = literalSize(rest, lang)
		}
		if size == 0 {
			if edit, ok := rewrite(code, at, lang); ok {
				edits, size = append(edits, edit), edit.End-at
			}
		}
		at += max(size, 1)
	}
	text = text.Edit(edits)
	return text, CheckEncoding(text)
}

// CheckEncoding returns an error at the first byte of text that is not UTF-8.
func CheckEncoding(text source.Text) error {
	if utf8.ValidString(text.Code) {
		return nil
	}
	for at, r := range text.Code {
		if r == utf8.RuneError && !strings.HasPrefix(text.Code[at:], "\uFFFD") {
			return text.Errorf(at, at+1, "the file is not valid UTF-8").WithHint("Save it as UTF-8.")
		}
	}
	return nil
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

// commentSize returns the length of the comment that code starts with, or 0.
func commentSize(code, lang string) int {
	switch {
	case strings.HasPrefix(code, "//"):
		return through(code, 2, "\n")
	case !strings.HasPrefix(code, "/*"):
		return 0
	case lang == "sass": // indentation can close it
		for at := 3; at < len(code); at++ {
			if code[at-1] == '\n' || at > 3 && code[at-2:at] == "*/" {
				return at
			}
		}
	}
	return through(code, 2, "*/")
}

// literalSize returns the length of the string, URL or unquoted import that code starts with, or 0.
func literalSize(code, lang string) int {
	switch c := code[0]; c {
	case '\\':
		return 2
	case '`':
		if lang == "less" {
			return through(code, 1, "`")
		}
	case '"', '\'':
		return until(code, 1, code[:1]+"\n") + 1
	case 'u', 'U':
		if len(code) > 4 && strings.EqualFold(code[:4], "url(") {
			return until(code, 4, ")\"'\n")
		}
	case '@':
		if startsRule(code, "@import") {
			return until(code, 1, ";(\"'\n")
		}
	}
	return 0
}

func startsRule(code, keyword string) bool {
	rest, ok := strings.CutPrefix(code, keyword)
	return ok && rest != "" && strings.IndexByte(" \t\r\n\"'$(", rest[0]) >= 0
}

// through returns the offset after the first end at or past from, or the length of code.
func through(code string, from int, end string) int {
	if i := strings.Index(code[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(code)
}

// until returns the offset of the first unescaped byte of stops at or past from, or the length of code.
func until(code string, from int, stops string) int {
	for at := from; at < len(code); at++ {
		if code[at] == '\\' {
			at++
		} else if strings.IndexByte(stops, code[at]) >= 0 {
			return at
		}
	}
	return len(code)
}
