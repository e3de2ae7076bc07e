package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/source"
)

// Parse reads a template into a tree. If the error is not nil it is a [Diagnostics],
// and the tree holds what could be read.
func Parse(template string, options Options) (*Template, error) {
	return parse(template, &options, new(arena))
}

func parse(template string, options *Options, memory *arena) (*Template, error) {
	p := &memory.parser
	*p = parser{reporter: reporter{reader: p.reader}, tokenizer: p.tokenizer, open: p.open[:0], nodes: p.nodes[:0]}
	p.template = &Template{Source: template, options: *options}
	p.options = &p.template.options
	p.arena = memory
	p.init(template, options)
	if p.tokenizer.IsExpression == nil {
		p.tokenizer.IsExpression = p.isExpression
	}
	if len(template) > source.MaxFileSize {
		p.fail(Range{}, "the template is larger than the limit of %d MiB", source.MaxFileSize>>20)
		return p.template, published(p.faults).Err()
	}
	p.hasCR = strings.IndexByte(template, '\r') >= 0
	p.hasEntities = strings.IndexByte(template, ';') >= 0 && strings.IndexByte(template, '&') >= 0
	p.tokenizer.Reset(template)
	p.tokenizer.Open, p.tokenizer.Close = options.delimiters()
	p.run()
	p.template.Warnings = published(p.warnings)
	return p.template, published(p.faults).Err()
}

type parser struct {
	reporter
	options     *Options
	template    *Template
	tokenizer   html.Tokenizer
	hasCR       bool
	hasEntities bool // possibly

	open  []openElement
	nodes []Node // the children so far of all open elements
	inPre bool   // inside <pre>
	// openCount counts open elements by lower-case tag, once a stray end tag has been seen.
	// Without it, each further one would search the whole stack.
	openCount map[string]int
}

type openElement struct {
	*Element
	written    string      // the tag before hooks
	firstChild int         // index in parser.nodes
	elseIf     *Expression // the condition of v-else-if
	complete   bool        // its attributes have all been read
}

func (p *parser) warn(at Range, format string, args ...any) {
	p.warnings.Add(p.file.Errorf(at.Start, at.End, format, args...))
}

func (p *parser) current() *openElement {
	if len(p.open) == 0 {
		return nil
	}
	return &p.open[len(p.open)-1]
}

func (p *parser) isExpression(code string) bool {
	if parent := p.current(); parent != nil && parent.verbatim {
		return false
	}
	return p.isValid(markup.DecodeText(code))
}

func (p *parser) run() {
	var token html.Token
	for !p.faults.Full() {
		p.tokenizer.Next(&token)
		at := Range{token.Start, token.End}
		switch token.Kind {
		case html.EOF:
			p.closeDownTo(0, at.End)
			return
		case html.Text:
			p.text(at, token.Blank)
		case html.Comment:
			if p.options.Comments && len(p.open) > 0 {
				value := p.slice(Range{at.Start + len("<!--"), max(at.End-len("-->"), at.Start+len("<!--"))})
				p.nodes = append(p.nodes, &Comment{at, value})
			}
		case html.StartTag:
			if len(p.open) == source.MaxDepth {
				p.fail(at, "elements are nested more than %d levels deep", source.MaxDepth)
				p.template.root = nil
				return
			}
			p.startTag(&token)
		case html.EndTag:
			p.endTag(token.Name, at)
		case html.Malformed:
			// What follows cannot be told from the rest of the tag, so further faults would be noise.
			p.fail(at, "%s", token.Problem)
			return
		}
	}
}

// slice returns a range of the template with its line endings as LF.
func (p *parser) slice(at Range) string {
	text := p.template.Source[at.Start:at.End]
	if p.hasCR {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}

func (p *parser) startTag(token *html.Token) {
	if parent := p.current(); parent != nil && parent.written == "p" && endsParagraph(token.Name) {
		p.close(token.Start)
	}
	if parent := p.current(); parent != nil && parent.written == token.Name && endsSibling(token.Name) {
		p.close(token.Start)
	}
	p.openElement(token)
	dropsNewline := html.IsNamed(token.Name, "pre") || html.IsNamed(token.Name, "textarea")
	if dropsNewline {
		p.skipNewline()
	}
	if token.SelfClosing || html.IsVoid(token.Name) {
		p.close(token.End)
	} else if html.HoldsRawText(token.Name) {
		if dropsNewline { // Vue drops a second one
			p.skipNewline()
		}
		start := p.tokenizer.Pos
		if end, ok := p.tokenizer.RawText(token.Name); ok {
			p.text(Range{start, end}, isBlank(p.template.Source[start:end]))
			p.close(p.tokenizer.Pos)
		} else {
			p.tokenizer.Pos = len(p.template.Source)
		}
	}
}

func (p *parser) skipNewline() {
	if rest := p.template.Source[p.tokenizer.Pos:]; strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r\n") {
		p.tokenizer.Pos += strings.IndexByte(rest, '\n') + 1
	}
}

func (p *parser) endTag(name string, at Range) {
	if p.openCount == nil || p.openCount[strings.ToLower(name)] > 0 {
		for i, open := range slices.Backward(p.open) {
			if open.written == name || strings.EqualFold(open.written, name) {
				p.closeDownTo(i+1, at.Start)
				p.close(at.End)
				return
			}
		}
	}
	if p.openCount == nil {
		p.openCount = map[string]int{}
		for _, open := range p.open {
			p.openCount[strings.ToLower(open.written)]++
		}
	}
	// As in a browser, a lone </p> or </br> is an element, and any other lone end tag is ignored.
	if strings.EqualFold(name, "p") || strings.EqualFold(name, "br") {
		p.openElement(&html.Token{Name: name, Start: at.Start, End: at.End})
		p.close(at.End)
	}
}

// closeDownTo closes the elements above a depth, none of which has an end tag.
func (p *parser) closeDownTo(depth, end int) {
	for len(p.open) > depth {
		p.fail(p.current().Range, "the tag <%s> has no matching end tag", p.current().Tag)
		p.close(end)
	}
}
