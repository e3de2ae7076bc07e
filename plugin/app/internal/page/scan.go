package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// masked stands for each byte of a template action while the page is tokenized.
const masked = '\x01'

// mask hides the actions between two delimiters, whose quotes and brackets are not HTML's.
func mask(text, open, shut string) string {
	out := []byte(text)
	for at := 0; ; {
		start := strings.Index(text[at:], open)
		if start < 0 {
			return string(out)
		}
		start += at
		length := strings.Index(text[start+len(open):], shut)
		if length < 0 {
			return string(out)
		}
		at = start + len(open) + length + len(shut)
		if strings.Contains(text[start:at], "</script") {
			continue // braces in a script
		}
		for i := start; i < at; i++ {
			out[i] = masked
		}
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
		tokens, at = append(tokens, t), t.end
	}
}

func (p *Page) scan() {
	text := mask(p.Text.Code, "{{", "}}")
	tokens := tokenize(text)
	for i, t := range tokens {
		if t.kind == html.StartTagToken {
			p.addReferences(text, t, tokens[i+1:])
		}
	}
	p.insertAt = len(text)
	for _, anchor := range []token{{kind: html.EndTagToken, name: "head"}, {kind: html.StartTagToken, name: "body"}, {kind: html.EndTagToken, name: "body"}} {
		if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == anchor.kind && t.name == anchor.name }); i >= 0 {
			p.insertAt = tokens[i].start
			return
		}
	}
}

func (p *Page) addReferences(text string, tag token, following []token) {
	attributes := attributesOf(text, tag)
	r := Reference{ElementStart: tag.start, ElementEnd: tag.end}
	names := []string{"src", "poster"}
	switch tag.name {
	case "link":
		names = []string{"href"}
		// A sheet for some media only cannot join the others.
		if _, limited := attributes["media"]; !limited && strings.EqualFold(attributes["rel"].value, "stylesheet") {
			r.Kind = Stylesheet
		}
	case "script":
		end := slices.IndexFunc(following, func(t token) bool { return t.kind == html.EndTagToken })
		if end < 0 {
			return
		}
		if r.ElementEnd = following[end].end; !strings.EqualFold(attributes["type"].value, "module") {
			break
		}
		r.Kind = Module
		if _, external := attributes["src"]; !external {
			r.Kind, r.Start, r.End = InlineModule, tag.end, following[end].start
			if !strings.ContainsRune(text[r.Start:r.End], masked) {
				p.References = append(p.References, r)
			}
			return
		}
	case "img", "source", "video", "audio", "track":
	default:
		return
	}
	for _, name := range names {
		if a := attributes[name]; isLocal(a.value) && (r.Kind == Asset || name != "poster") {
			r.URL, r.Start, r.End = strings.TrimSpace(a.value), a.start, a.end
			p.References = append(p.References, r)
		}
	}
}

func isLocal(url string) bool {
	first, _, _ := strings.Cut(url, "/")
	return url != "" && url[0] != '#' && !strings.HasPrefix(url, "//") && !strings.Contains(first, ":") && !strings.ContainsRune(url, masked)
}

type attribute struct {
	value      string
	start, end int
}

// attributesOf reads a start tag again, because the tokenizer does not say where values are.
func attributesOf(text string, tag token) map[string]attribute {
	const space = " \t\r\n\f"
	attributes := map[string]attribute{}
	at, end := tag.start+1+len(tag.name), tag.end-1
	advance := func(set string, inside bool) {
		for at < end && strings.IndexByte(set, text[at]) >= 0 == inside {
			at++
		}
	}
	for at < end {
		advance(space+"/\x01", true)
		start := at
		advance(space+"/=\x01", false)
		name := strings.ToLower(text[start:at])
		var a attribute
		if advance(space, true); at < end && text[at] == '=' {
			at++
			advance(space, true)
			stop, quote := space, 0
			if text[at] == '"' || text[at] == '\'' {
				stop, quote = text[at:at+1], 1
			}
			at += quote
			a.start = at
			advance(stop, false)
			a.end, a.value = at, html.UnescapeString(text[a.start:at])
			at += quote
		}
		if _, repeated := attributes[name]; !repeated {
			attributes[name] = a
		}
	}
	return attributes
}
