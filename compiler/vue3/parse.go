package vue3

import (
	"errors"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A parser reads markup. The content of each open element collects as pieces, which become nodes when it closes.
type parser struct {
	*session
	source         string
	at             int
	opener, closer string // of interpolations
	nextOpener     int    // where the next opener stands, unless the parser has passed it

	open     []openElement
	pieces   []piece
	preDepth int   // how many open elements are <pre>
	verbatim *node // the open element that has v-pre

	// Scratch space.
	attrList []attribute
	siblings []*node
	run      []textPart
}

type openElement struct {
	*node
	firstPiece int
}

// A piece is a node, an interpolation or else text.
type piece struct {
	span
	node *node
	textPart
}

func (s *session) parse() *node {
	p := &s.parser
	*p = parser{
		session: s, source: s.file.Content, opener: "{{", closer: "}}", nextOpener: -1,
		open: p.open[:0], pieces: p.pieces[:0], attrList: p.attrList, siblings: p.siblings, run: p.run,
	}
	if d := s.options.Delimiters; d[0] != "" && d[1] != "" {
		p.opener, p.closer = d[0], d[1]
	}
	root := p.newNode(nodeRoot, span{})
	if len(p.source) > source.MaxFileSize {
		p.fail(span{}, "the template is larger than the limit of %d MiB", source.MaxFileSize>>20)
		return root
	}
	p.open = append(p.open, openElement{node: root})
	for p.at < len(p.source) {
		p.text(p.nextMarkup)
		if p.at < len(p.source) {
			p.markup()
		}
	}
	p.closeAbove(0)
	p.finishContent(p.open[0])
	return root
}

func (s *session) newNode(kind nodeKind, at span) *node {
	n := s.nodes.One()
	n.kind = kind
	n.span = at
	return n
}

func (p *parser) current() openElement { return p.open[len(p.open)-1] }

// indexFrom returns the offset of the next text from start on, or the end of the template.
func (p *parser) indexFrom(start int, text string) int {
	if next := strings.Index(p.source[start:], text); next >= 0 {
		return start + next
	}
	return len(p.source)
}

// giveUp reports a fault that leaves nothing more to read.
func (p *parser) giveUp(at span, format string, args ...any) {
	p.fail(at, format, args...)
	p.at = len(p.source)
	for len(p.open) > 1 {
		p.closeElement()
	}
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// nextMarkup returns the offset of the next "<" that is not just text.
func (p *parser) nextMarkup() int {
	for at := p.at; ; at++ {
		at = p.indexFrom(at, "<")
		if at+1 >= len(p.source) {
			return len(p.source)
		}
		if c := p.source[at+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			return at
		}
	}
}

// text reads text and interpolations up to the offset that findEnd returns. An interpolation can reach past that.
func (p *parser) text(findEnd func() int) {
	for end := findEnd(); p.at < end; {
		if p.nextOpener < p.at {
			p.nextOpener = p.indexFrom(p.at, p.opener)
		}
		stop := end
		if p.verbatim == nil {
			stop = min(end, p.nextOpener)
		}
		p.addText(markup.DecodeText(p.source[p.at:stop]), stop)
		if stop < end {
			p.interpolation()
		}
		if p.at > end {
			end = findEnd()
		}
	}
}

// addText adds the text that the template has from here to end.
func (p *parser) addText(text string, end int) {
	if text != "" {
		p.pieces = append(p.pieces, piece{span: spanOf(p.at, end), textPart: textPart{text: text}})
	}
	p.at = end
}

func (p *parser) interpolation() {
	start := p.at + len(p.opener)
	end := p.indexFrom(start, p.closer)
	if end == len(p.source) {
		p.giveUp(spanOf(p.at, start), "this interpolation has no closing %s", p.closer)
		return
	}
	whole := spanOf(p.at, end+len(p.closer))
	start = min(p.afterSpace(start), end)
	for start < end && isSpace[p.source[end-1]] {
		end--
	}
	e := p.expression(markup.DecodeText(p.source[start:end]), spanOf(start, end), js.Value)
	p.pieces = append(p.pieces, piece{span: whole, textPart: textPart{expr: e}})
	p.at = int(whole.end)
}

// markup reads what starts with "<".
func (p *parser) markup() {
	rest := p.source[p.at:]
	switch {
	case isLetter(rest[1]):
		p.startTag()
	case rest[1] == '/':
		p.endTag()
	case strings.HasPrefix(rest, "<!--"):
		p.comment(p.at+len("<!--"), p.indexFrom(p.at+len("<!"), "-->"), len("-->"))
	case strings.HasPrefix(rest, "<![CDATA["):
		p.characterData()
	default:
		end := min(p.indexFrom(p.at, ">")+1, len(p.source))
		if rest[1] == '?' && p.current().space == inHTML {
			p.fail(spanOf(p.at, end), "<? can only be used inside SVG or MathML")
		}
		p.at = end
	}
}

// comment reads a comment whose text is source[start:end].
func (p *parser) comment(start, end, closerLength int) {
	if end == len(p.source) {
		p.giveUp(spanOf(p.at, start), "this comment is never closed")
		return
	}
	if p.options.Comments {
		n := p.newNode(nodeComment, spanOf(p.at, end+closerLength))
		n.tag = p.source[min(start, end):end]
		p.pieces = append(p.pieces, piece{span: n.span, node: n})
	}
	p.at = end + closerLength
}

func (p *parser) characterData() {
	start := p.at + len("<![CDATA[")
	end := p.indexFrom(start, "]]>")
	if end == len(p.source) {
		p.giveUp(spanOf(p.at, start), "this CDATA section is never closed")
		return
	}
	if p.current().space == inHTML {
		p.fail(spanOf(p.at, start), "a CDATA section can only be used inside SVG or MathML")
	}
	p.addText(p.source[start:end], end+len("]]>"))
}

// expression reads JavaScript that stands at a place in the template.
func (s *session) expression(code string, at span, form js.Form) *expression {
	e := s.expressions.One()
	e.span = at
	e.Code = code
	s.allExpressions = append(s.allExpressions, e)
	switch {
	case form != js.Params && js.IsWord(code): // even a keyword, as in :class and :for="for"
		e.isWord = true
		if code != "true" && code != "false" && code != "null" {
			e.Free = s.uses.Take(1)
			e.Free[0].End = int32(len(code))
			e.IsPlace = code != "this" && code != "undefined"
		}
	case isBlank(code):
		e.isBlank = true
	default:
		var err error
		e.Fragment, err = s.reader.Read(code, form)
		if err != nil {
			e.Fragment = js.Fragment{Code: code}
			s.reportSyntax(e, form, err)
		}
	}
	return e
}

func (s *session) reportSyntax(e *expression, form js.Form, err error) {
	e.isBroken = true
	at := e.span
	// An expression that stops short is shown whole.
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok && fault.Offset < len(e.Code) {
		at.start = s.partOf(e.Code, e.span, fault.Offset, len(e.Code)).start
	}
	what := "expression"
	if form == js.Params {
		what = "parameter list"
	}
	s.fail(at, "invalid %s: %v", what, err)
}

// partOf returns the place of code[start:end], given that of all the code.
func (s *session) partOf(code string, whole span, start, end int) span {
	trace := markup.Trace{Start: int(whole.start), End: int(whole.end)}
	trace.Origins = markup.Origins(code, s.file.Content, trace.Start, trace.End)
	return spanOf(trace.At(start), trace.At(end))
}
