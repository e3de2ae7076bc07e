package component

import (
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// checkMarkup returns an error at the first text of a template that is not UTF-8. In a comment it does no harm.
func checkMarkup(text source.Text) error {
	if utf8.ValidString(text.Code) {
		return nil
	}
	tokenizer := html.Tokenizer{Source: text.Code, Open: "{{", Close: "}}"}
	for {
		var token html.Token
		tokenizer.Next(&token)
		if token.Kind == html.EOF || token.Kind == html.Malformed {
			return nil
		}
		if token.Kind == html.Comment {
			continue
		}
		if err := text.CheckEncoding(token.Start, token.End); err != nil {
			return err
		}
	}
}

// content returns a block's text, or that of the file its src names, and the path that holds it.
func (b *Builder) content(block *sfc.Block, dropIndent bool) (text source.Text, path string, ok bool) {
	if src := block.Src(); src != "" {
		file, err := b.Files.Source(RequestOf(src))
		if err != nil {
			b.FailAt(block, "src", "%v", err)
			return text, "", false
		}
		return file.Text(), file.Path, true
	}
	text = b.File.Slice(block.Start, block.End)
	if dropIndent {
		text = deindent(text)
	}
	return text, b.File.Path, true
}

// ReadTemplate returns the template as HTML, and the path of the file that holds it. It reports false
// if there is none to compile. dropIndent removes the indentation that the lines of HTML share.
func (b *Builder) ReadTemplate(dropIndent bool) (text source.Text, path string, ok bool) {
	block := b.Descriptor.Template
	if block == nil {
		return text, "", false
	}
	isHTML := block.Lang() == "" || block.Lang() == "html"
	text, path, ok = b.content(block, dropIndent || !isHTML)
	b.Errors.Add(checkMarkup(text))
	if ok && !isHTML {
		var err error
		text, err = b.Files.Template(text, path, block.Lang())
		b.Errors.Add(err)
		ok = err == nil
	}
	// An expression may load a file itself. To say so in vain only makes an update take a little longer.
	b.ImportsOthers = b.Config.ClientGlobal != "" && (strings.Contains(text.Code, "import") || strings.Contains(text.Code, "require"))
	return text, path, ok
}

// InPlace returns a block's content on the lines and columns that it has in the file, if the build needs that.
func (b *Builder) InPlace(block *sfc.Block, content source.Text) source.Text {
	if !b.Config.KeepLines {
		return content
	}
	return content.Edit([]source.Edit{{Text: b.PaddingBefore(block)}})
}

// PaddingBefore returns the white space that InPlace puts before a block.
func (b *Builder) PaddingBefore(block *sfc.Block) string {
	if !b.Config.KeepLines {
		return ""
	}
	before := b.File.Content[:block.Start]
	padding := strings.Repeat("\n", strings.Count(before, "\n"))
	if !strings.HasPrefix(block.Content, "\n") && !strings.HasPrefix(block.Content, "\r") {
		padding += strings.Repeat(" ", len(before)-strings.LastIndexByte(before, '\n')-1)
	}
	return padding
}

// deindent removes the indentation that all lines share, of the kind that the first one has.
// It shows in <pre> and in text that spans lines, so it has to be as Vue does it.
func deindent(text source.Text) source.Text {
	var kind byte
	shared, lines := len(text.Code), 0
	for line := range strings.Lines(text.Code) {
		lines++
		if trimmed, _ := html.Trim(line); trimmed == "" {
			continue
		}
		if kind == 0 {
			kind = line[0]
		}
		depth := 0
		for depth < shared && line[depth] == kind && (kind == ' ' || kind == '\t') {
			depth++
		}
		shared = depth
		if shared == 0 {
			return text
		}
	}
	edits := make([]source.Edit, 0, lines)
	at := 0
	for line := range strings.Lines(text.Code) {
		if width := min(shared, len(strings.TrimRight(line, "\r\n"))); width > 0 {
			edits = append(edits, source.Edit{Start: at, End: at + width})
		}
		at += len(line)
	}
	return text.Edit(edits)
}
