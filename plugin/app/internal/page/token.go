package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// masked stands for each byte of a server's template action while the page is tokenized.
const masked = '\x01'

// maskActions hides the actions of Go templates, whose quotes and brackets are not HTML's.
func maskActions(text string) string {
	return mask(mask(text, "{{", "}}"), "[{[", "]}]")
}

func mask(text, open, shut string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, open)
		inside, after, found := strings.Cut(rest, shut)
		if !found {
			return out.String() + text
		}
		action := open + inside + shut
		if !strings.Contains(inside, "</script") { // those are braces in a script
			action = strings.Repeat(string(masked), len(action))
		}
		out.WriteString(before + action)
		text = after
	}
}

// A token is a piece of HTML with its place.
type token struct {
	kind       html.TokenType
	name       string
	start, end int
}

func tokenize(text string) []token {
	var tokens []token
	z := html.NewTokenizer(strings.NewReader(text))
	for at := 0; ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			return tokens
		}
		t := token{kind: kind, start: at, end: at + len(z.Raw())}
		if kind == html.SelfClosingTagToken {
			t.kind = html.StartTagToken
		}
		if t.kind == html.StartTagToken || kind == html.EndTagToken {
			name, _ := z.TagName()
			t.name = string(name)
		}
		if t.name == "noscript" {
			z.NextIsNotRawText()
		}
		tokens = append(tokens, t)
		at = t.end
	}
}

// An attribute has the place of its value, which is empty and after the name if it has none.
type attribute struct {
	name, value string
	start, end  int
	isQuoted    bool
}

// attributes are those of one tag, in order.
type attributes []attribute

func (all attributes) has(name string) bool {
	return slices.ContainsFunc(all, func(a attribute) bool { return a.name == name })
}

func (all attributes) value(name string) string {
	for _, a := range all {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

const space = " \t\r\n\f"

// attributesOf reads a start tag again, because the tokenizer does not say where values are.
func attributesOf(text string, tag token) attributes {
	var all attributes
	at, end := tag.start+len("<")+len(tag.name), tag.end-len(">")
	advance := func(set string, inside bool) {
		for at < end && strings.IndexByte(set, text[at]) >= 0 == inside {
			at++
		}
	}
	for at < end {
		advance(space+"/\x01", true)
		start := at
		advance(space+"/=\x01", false)
		a := attribute{name: strings.ToLower(text[start:at]), start: at, end: at}
		advance(space, true)
		if at < end && text[at] == '=' {
			at++
			advance(space, true)
			stop := space
			a.isQuoted = text[at] == '"' || text[at] == '\''
			if a.isQuoted {
				stop = text[at : at+1]
				at++
			}
			a.start = at
			advance(stop, false)
			a.end = at
			a.value = html.UnescapeString(text[a.start:a.end])
			at++
		}
		all = append(all, a)
	}
	return all
}
