package preprocess

import (
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// reach bounds the search for a piece of HTML, which keeps alignment linear.
const reach = 4096

// align returns Pug's HTML as mapped text. A mark gives only the line where a tag or a text starts,
// and attributes may take many lines, so each value and text is looked for from there on.
func (j *job) align(html string, marks []tool.Mark) source.Text {
	var b source.Buffer
	indexes := map[string]*source.File{}
	marks = append([]tool.Mark{{}}, marks...)
	for i, mark := range marks {
		end := len(html)
		if i+1 < len(marks) {
			end = min(max(marks[i+1].Offset, b.Len()), end)
		}
		text, _ := j.text(mark.Path) // Pug has read it
		if indexes[mark.Path] == nil {
			indexes[mark.Path] = &source.File{Content: text.Code}
		}
		at := indexes[mark.Path].Offset(mark.Line, 0)
		for at < len(text.Code) && (text.Code[at] == ' ' || text.Code[at] == '\t') {
			at++
		}
		alignNode(&b, html[b.Len():end], text, at)
	}
	return b.Text()
}

// alignNode writes the HTML of the node that starts at an offset of text.
func alignNode(b *source.Buffer, html string, text source.Text, start int) {
	if !strings.HasPrefix(html, "<") {
		content, _, _ := strings.Cut(html, "</")
		alignPiece(b, content, text, start)
		b.WriteFor(text, start, html[len(content):])
		return
	}
	// Pug writes each attribute as name="value", and escapes quotes within the value.
	for {
		before, rest, _ := strings.Cut(html, `="`)
		value, rest, ok := strings.Cut(rest, `"`)
		if !ok {
			b.WriteFor(text, start, html)
			return
		}
		nameStart := strings.LastIndexByte(before, ' ') + 1
		name := before[nameStart:]
		b.WriteFor(text, start, before[:nameStart])
		at, afterName := start, start // for .class and #id, which have no name in the source
		if i := strings.Index(ahead(text, start), name+"="); i >= 0 && name != "class" && name != "id" {
			at, afterName = start+i, start+i+len(name)
		}
		b.WriteFor(text, at, name+`="`)
		alignPiece(b, value, text, afterName)
		b.WriteFor(text, at, `"`)
		html = rest
	}
}

// alignPiece maps piece to its next occurrence from an offset on, or as a whole to that offset.
func alignPiece(b *source.Buffer, piece string, text source.Text, from int) {
	if i := strings.Index(ahead(text, from), piece); i >= 0 {
		b.Copy(text, from+i, from+i+len(piece))
	} else {
		b.WriteFor(text, from, piece)
	}
}

func ahead(text source.Text, from int) string { return text.Code[from:min(from+reach, len(text.Code))] }
