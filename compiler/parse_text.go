package compiler

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/internal/js"
)

func (p *parser) text(at Range, blank bool) {
	parent := p.current()
	if parent == nil {
		if !blank {
			_, at = trimmed(p.template.Source[at.Start:at.End], at)
			p.fail(at, "text cannot stand outside the root element")
		}
		return
	}
	siblings := p.nodes[parent.firstChild:]
	condenses := p.options.Whitespace == WhitespaceCondense && !p.inPre
	value := " "
	switch {
	case p.inPre || !blank:
		value = p.slice(at)
		if parent.Tag != "script" && parent.Tag != "style" {
			value = markup.DecodeText(value)
		}
	case len(siblings) == 0, p.options.Whitespace == WhitespaceRemove,
		condenses && strings.ContainsAny(p.template.Source[at.Start:at.End], "\r\n"):
		return
	}
	if !blank && !parent.verbatim && p.hasInterpolation(value) {
		p.nodes = append(p.nodes, p.interpolation(value, at, condenses))
		return
	}
	if condenses {
		value = markup.Condense(value, markup.IsSpace)
	}
	if value != "" && (value != " " || len(siblings) == 0 || !isSpace(siblings[len(siblings)-1])) {
		text := p.texts.One()
		*text = Text{at, value}
		p.nodes = append(p.nodes, text)
	}
}

func (p *parser) hasInterpolation(text string) bool {
	start, _ := p.findInterpolation(text)
	return start >= 0
}

// findInterpolation returns the bounds of the code in the first interpolation of text, or -1.
func (p *parser) findInterpolation(text string) (start, end int) {
	start = strings.Index(text, p.tokenizer.Open)
	if start < 0 {
		return -1, -1
	}
	start += len(p.tokenizer.Open)
	if start == len(text) {
		return -1, -1
	}
	length := strings.Index(text[start+1:], p.tokenizer.Close)
	if length < 0 {
		return -1, -1
	}
	return start, start + 1 + length
}

// maxParts bounds the interpolations of a text and the runs between them, which become one sum.
const maxParts = 400_000

func (p *parser) interpolation(text string, at Range, condenses bool) *Interpolation {
	node := p.interpolations.One()
	*node = Interpolation{at, p.parts.Take(3)[:0]}
	literal := func(value string, end int) {
		if condenses {
			value = markup.Condense(value, markup.IsSpace)
		}
		if value != "" {
			node.Parts = append(node.Parts, p.literalAt(value, Range{at.Start, max(end, at.Start)}))
		}
	}
	for {
		start, end := p.findInterpolation(text)
		if start < 0 {
			literal(text, at.End)
			return node
		}
		// The text has been decoded, so its offsets are not the template's.
		written := Range{at.End, at.End}
		if from, to := p.findInterpolation(p.template.Source[at.Start:at.End]); from >= 0 {
			written = Range{at.Start + from, at.Start + to}
		}
		literal(text[:start-len(p.tokenizer.Open)], written.Start-len(p.tokenizer.Open))
		if len(node.Parts) >= maxParts {
			p.fail(written, "a text cannot have more than %d parts", maxParts)
			return node
		}
		faults := len(p.faults)
		part := p.interpolated(text[start:end], written, condenses)
		if len(p.faults) > faults && !p.faults.Full() {
			if length, writtenEnd := p.laterEnd(text[start:], end-start, written.End, at.End); length > 0 {
				p.faults = p.faults[:faults]
				end = start + length
				written.End = writtenEnd
				part = p.interpolated(text[start:end], written, condenses)
			}
		}
		node.Parts = append(node.Parts, part)
		text = text[end+len(p.tokenizer.Close):]
		at.Start = min(written.End+len(p.tokenizer.Close), at.End)
	}
}

func (p *parser) interpolated(code string, at Range, condenses bool) *Expression {
	code, at = trimmed(code, at)
	if code == "" {
		return &Expression{Range: at, read: true}
	}
	if condenses && !js.HasLineComment(code) {
		code = markup.Condense(code, markup.IsSpace)
	}
	return p.filtered(code, at)
}

// laterEnd looks for the real end of an interpolation whose code holds the closing delimiter, as in
// {{ f({a: {b}}) }}. It returns the length of the valid code, or 0 if there is none, and the offset
// of the delimiter after it in the template, which is before limit.
func (p *parser) laterEnd(text string, length, writtenEnd, limit int) (int, int) {
	const tries, reach = 16, 4 << 10 // so that a run of faults takes linear time
	text = text[:min(len(text), reach)]
	for range tries {
		if length >= len(text) || writtenEnd >= limit {
			break
		}
		next := strings.Index(text[length+1:], p.tokenizer.Close)
		if next < 0 {
			break
		}
		length += 1 + next
		writtenEnd += 1 + strings.Index(p.template.Source[writtenEnd+1:limit], p.tokenizer.Close)
		if p.isValid(text[:length]) {
			return length, writtenEnd
		}
	}
	return 0, 0
}
