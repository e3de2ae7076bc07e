// Package page reads an application's index.html and writes it back with the built files.
// It edits the text in place, so every byte that it has no business with survives.
package page

import (
	"html"
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// A Page is an index.html whose template values have been filled in.
type Page struct {
	// Text is the page's HTML. Offsets in a Reference count in it.
	Text source.Text
	// References are the page's module scripts and the local URLs in its tags, in order.
	References []Reference

	insertAt int
}

// A Kind says what a Reference is.
type Kind uint8

// The kinds of reference.
const (
	Asset        Kind = iota // an attribute that holds a URL
	Stylesheet               // <link rel="stylesheet">
	Module                   // <script type="module" src>
	InlineModule             // <script type="module"> with content
)

// A Reference is something in a page that a build may need to handle.
type Reference struct {
	Kind                     Kind
	URL                      string // with entities decoded; empty for an InlineModule
	Start, End               int    // of the URL, or of an InlineModule's code
	ElementStart, ElementEnd int
}

// Remove returns the edit that takes the reference's element out of the page.
func (r Reference) Remove() source.Edit {
	return source.Edit{Start: r.ElementStart, End: r.ElementEnd}
}

// Replace returns the edit that makes the reference point at url.
func (r Reference) Replace(url string) source.Edit {
	return source.Edit{Start: r.Start, End: r.End, Text: html.EscapeString(url)}
}

// Parse fills in a page's template values and finds its references.
func Parse(file *source.File, values Values) (*Page, error) {
	if at := strings.IndexByte(file.Content, 0); at >= 0 {
		return nil, file.Errorf(at, at, "the file holds a NUL byte; save it as UTF-8")
	}
	text, err := fill(file.Text(), values)
	if err != nil {
		return nil, err
	}
	p := &Page{Text: text}
	p.scan()
	return p, nil
}

// Tags returns the HTML that loads an entry's files.
func Tags(scripts, styles []string) string {
	var b strings.Builder
	for _, url := range scripts {
		b.WriteString(`<script defer src="` + html.EscapeString(url) + `"></script>`)
	}
	for _, url := range styles {
		b.WriteString(`<link rel="stylesheet" href="` + html.EscapeString(url) + `">`)
	}
	return b.String()
}

// Render returns the page with edits applied and tags added at the end of its head.
func (p *Page) Render(edits []source.Edit, tags string) string {
	return p.Text.Edit(append([]source.Edit{{Start: p.insertAt, End: p.insertAt, Text: tags}}, edits...)).Code
}
