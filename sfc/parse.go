package sfc

import (
	"strings"

	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// Parse splits a file into blocks. Only an HTML template is read as markup, to find its end.
// The error is a [Diagnostics]; with it comes a descriptor of the blocks that could be read.
func Parse(text string) (*Descriptor, error) {
	p := parser{tokenizer: html.Tokenizer{Source: text, Open: "{{", Close: "}}"}}
	p.file.Content = text
	if len(text) > source.MaxFileSize {
		p.errors.Add(p.file.Errorf(0, 0, "the file is larger than the limit of %d MiB", source.MaxFileSize>>20))
		return &p.descriptor, publish(p.errors)
	}
	for more := true; more && !p.errors.Full(); {
		more = p.next()
	}
	descriptor := p.descriptor
	return &descriptor, publish(p.errors)
}

// maxBlocks bounds the work on styles, each of which may use the keyframes of any other.
const maxBlocks = 1000

func publish(list source.Diagnostics) error {
	return Diagnostics(source.Convert[Diagnostic](list.Sorted())).Err()
}

type parser struct {
	file       source.File
	tokenizer  html.Tokenizer
	descriptor Descriptor
	errors     source.Diagnostics
	unbalanced bool // a search past the first end tag of a block has failed; more of them would take quadratic time
}

// next reads one top-level token and reports whether to go on.
func (p *parser) next() bool {
	var token html.Token
	p.tokenizer.Next(&token)
	switch token.Kind {
	case html.Malformed:
		p.errors.Add(p.file.Errorf(token.Start, token.End, "%s", token.Problem))
		return false
	case html.StartTag:
		return p.block(token)
	}
	return token.Kind != html.EOF
}

func (p *parser) block(tag html.Token) bool {
	block := &Block{Type: tag.Name, TagStart: tag.Start, Start: tag.End, End: tag.End}
	for _, attr := range tag.Attrs {
		block.Attrs = append(block.Attrs, Attr{Name: attr.Name(p.file.Content), Value: attr.Value(p.file.Content), Start: attr.Start, End: attr.End})
	}
	if !tag.SelfClosing && !html.IsVoid(tag.Name) {
		end, closed := p.contentEnd(block)
		if !closed {
			p.errors.Add(p.file.Errorf(tag.Start, tag.End, "this <%s> block is never closed with </%s>", tag.Name, tag.Name))
			return false
		}
		block.End = end
		block.Content = p.file.Content[block.Start:end]
	}

	d := &p.descriptor
	switch {
	case block.Type == "template":
		p.setOnly(&d.Template, block, "<template>")
	case block.Type == "script" && block.Has("setup"):
		p.setOnly(&d.ScriptSetup, block, "<script setup>")
	case block.Type == "script":
		p.setOnly(&d.Script, block, "<script>")
	case len(d.Styles)+len(d.CustomBlocks) >= maxBlocks:
		p.errors.Add(p.file.Errorf(tag.Start, tag.End, "a component cannot have more than %d style and custom blocks", maxBlocks))
		return false
	case block.Type == "style":
		d.Styles = append(d.Styles, block)
	default:
		d.CustomBlocks = append(d.CustomBlocks, block)
	}
	return true
}

func (p *parser) setOnly(slot **Block, block *Block, name string) {
	switch {
	case *slot == nil || isEmptyScript(*slot):
		*slot = block
		return
	case isEmptyScript(block):
		return
	}
	line, _ := p.file.Position((*slot).TagStart)
	p.errors.Add(p.file.Errorf(block.TagStart, block.Start, "a component can have only one %s block; the first is on line %d", name, line))
}

// isEmptyScript reports whether a block is a script with nothing in it, which gives way to another.
func isEmptyScript(block *Block) bool {
	return block.Type == "script" && block.Src() == "" && strings.TrimSpace(block.Content) == ""
}

// contentEnd moves past a block's end tag and returns where that tag starts.
func (p *parser) contentEnd(block *Block) (end int, closed bool) {
	switch lang := block.Lang(); {
	case block.Type == "template" && (lang == "" || lang == "html"):
		return p.templateEnd()
	case block.Type == "script":
		return p.scriptEnd(block)
	case block.Type == "style":
		return p.styleEnd(block)
	}
	return p.nestedTextEnd(block)
}

func (p *parser) templateEnd() (end int, closed bool) {
	t := p.tokenizer
	var reader js.Reader
	t.IsExpression = func(code string) bool {
		_, err := reader.Read(code, js.Value)
		return err == nil
	}
	var token html.Token
	for depth := 1; depth > 0; {
		t.Next(&token)
		switch {
		case token.Kind == html.EOF:
			// The last end tag will do: the compiler can then name the inner tag that lacks one.
			return end, closed
		case token.Kind == html.EndTag && html.IsNamed(token.Name, "template"):
			depth--
			end, closed = token.Start, true
			p.tokenizer.Pos = token.End
		case token.Kind != html.StartTag || token.SelfClosing:
		case html.IsNamed(token.Name, "template"):
			depth++
		case html.HoldsRawText(token.Name):
			if _, ok := t.RawText(token.Name); !ok {
				return p.tokenizer.RawText("template")
			}
		}
	}
	return end, closed
}

// scriptEnd finds the first end tag that is not inside a string that closes.
func (p *parser) scriptEnd(block *Block) (end int, closed bool) {
	text := p.file.Content
	end, closed = p.tokenizer.RawText("script")
	if !closed || len(p.errors) > 1 || html.FindTag(text, "</", "script", p.tokenizer.Pos) < 0 {
		return end, closed
	}
	quotes := "'\"`"
	if text[end-1] == '\n' {
		quotes = "`\\" // no other string can reach the start of a line
	}
	if !strings.ContainsAny(text[block.Start:end], quotes) {
		return end, closed
	}
	// The scan fails soon after the real end, where markup resumes. Its tokens until then are right.
	js.PeekModule(text[block.Start:], js.DialectOf(block.Lang()), func(tokens *js.Tokens, _ error) {
		for i, token := range tokens.List {
			if block.Start+token.Start >= end || !closed {
				break
			}
			if block.Start+token.End > end && strings.ContainsAny(tokens.Text(i)[:1], "'\"`}") {
				p.tokenizer.Pos = block.Start + token.End
				end, closed = p.tokenizer.RawText("script")
			}
		}
	})
	return end, closed
}

// styleEnd finds the first end tag that is not inside a string, such as an inline SVG, that closes on its line.
func (p *parser) styleEnd(block *Block) (end int, closed bool) {
	text := p.file.Content
	first, closed := p.tokenizer.RawText("style")
	if !closed || p.unbalanced {
		return first, closed
	}
	for at := block.Start + strings.LastIndexByte(text[block.Start:first], '\n') + 1; at < len(text); at++ {
		switch rest := text[at:]; {
		case at == first, at < first && (strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "//")):
			return first, true
		case rest[0] == '"' || rest[0] == '\'':
			if length := strings.IndexAny(rest[1:], rest[:1]+"\n"); length >= 0 && rest[1+length] == rest[0] {
				at += 1 + length
			}
		case at > first && strings.HasPrefix(rest, "</style"):
			p.tokenizer.Pos = at
			return p.tokenizer.RawText("style")
		case at > first && strings.HasPrefix(rest, "<style"):
			at = len(text) // the quotes were no string
		}
	}
	p.unbalanced = true
	return first, true
}

// nestedTextEnd finds the end of a block of text, which may hold whole elements of its own name.
func (p *parser) nestedTextEnd(block *Block) (end int, closed bool) {
	first, closed := p.tokenizer.RawText(block.Type)
	if !closed || p.unbalanced {
		return first, closed
	}
	t := p.tokenizer
	end = first
	for from := block.Start; ; {
		inner := html.FindTag(t.Source[:end], "<", block.Type, from)
		if inner < 0 {
			p.tokenizer.Pos = t.Pos
			return end, true
		}
		from = inner + 1
		after := t.Pos
		// Another start tag before the next end tag means that the inner one was only prose.
		end, closed = t.RawText(block.Type)
		if !closed || html.FindTag(t.Source[:end], "<", block.Type, after) >= 0 {
			p.unbalanced = !closed
			return first, true
		}
	}
}
