// Package page reads an application's index.html and writes it back with the built files.
// It edits the text in place, so every byte that it has no business with survives.
package page

import (
	"html"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

// A Page is an index.html whose template values have been filled in.
type Page struct {
	// Text is the page's HTML, as it would be with no built files. Offsets in a Reference count in it.
	Text source.Text
	// References are the page's module scripts and the local URLs in its tags and styles, in order.
	References []Reference

	file    *source.File
	values  Values
	changes map[target]change
}

// A Kind says what a Reference is.
type Kind uint8

// The kinds of reference.
const (
	Asset              Kind = iota // any other URL
	Stylesheet                     // <link rel="stylesheet">
	SeparateStylesheet             // one that cannot join the others: it is for some media only, disabled, or in an @import
	Module                         // <script type="module" src>
	InlineModule                   // <script type="module"> with content
)

// A Reference is something in a page that a build may need to handle.
type Reference struct {
	Kind       Kind
	URL        string // with entities decoded; empty for an InlineModule
	Start, End int    // of the URL, or of an InlineModule's code

	elementStart, elementEnd int
	inCSS                    bool // Start and End then enclose url(...)
}

// Changes are kept by what they refer to, since the built files can move the rest of the page.
type target struct {
	kind Kind
	url  string
}

// A change is a new URL. With none, the element is removed.
type change struct{ publicPath, rest string }

// Parse fills in a page's template values and finds its references.
func Parse(file *source.File, values Values) (*Page, error) {
	if at := strings.IndexByte(file.Content, 0); at >= 0 {
		return nil, file.Errorf(at, at, "the file holds a NUL byte; save it as UTF-8")
	}
	text, err := fill(file.Text(), values, web.Entry{})
	if err != nil {
		return nil, err
	}
	return &Page{Text: text, References: scanPage(text.Code).references, file: file, values: values, changes: map[target]change{}}, nil
}

// Remove takes a reference's element out of the page.
func (p *Page) Remove(r Reference) { p.changes[target{r.Kind, r.URL}] = change{} }

// Replace makes a reference point at a URL below the public path. That path may hold a template action.
func (p *Page) Replace(r Reference, publicPath, rest string) {
	p.changes[target{r.Kind, r.URL}] = change{publicPath, rest}
}

// HTML returns the page that loads an entry. The tags that its template has not placed go at the end of its head.
func (p *Page) HTML(entry web.Entry) (string, error) {
	text, err := fill(p.file.Text(), p.values, entry)
	if err != nil {
		return "", err
	}
	found := scanPage(text.Code)
	isPlaced := func(url string) bool { return slices.Contains(found.loaded, url) }
	entry.Scripts = slices.DeleteFunc(slices.Clone(entry.Scripts), isPlaced)
	entry.Styles = slices.DeleteFunc(slices.Clone(entry.Styles), isPlaced)
	edits := []source.Edit{{Start: found.insertAt, End: found.insertAt, Text: string(entry.Tags(""))}}
	for _, r := range found.references {
		if c, ok := p.changes[target{r.Kind, r.URL}]; ok {
			edits = append(edits, c.edit(r))
		}
	}
	return text.Edit(edits).Code, nil
}

// AddToHead returns a page with more tags at the end of its head.
func AddToHead(page, tags string) string {
	if tags == "" {
		return page
	}
	at := scanPage(page).insertAt
	return page[:at] + tags + page[at:]
}

func (c change) edit(r Reference) source.Edit {
	if c == (change{}) {
		return source.Edit{Start: r.elementStart, End: r.elementEnd}
	}
	// With these escaped, a URL can stand in any attribute, in a srcset and in url().
	rest := escapeEach(c.rest, space+"\"'`(),<>\\", "%%%02X")
	if r.inCSS {
		return source.Edit{Start: r.Start, End: r.End, Text: "url(" + c.publicPath + rest + ")"}
	}
	return source.Edit{Start: r.Start, End: r.End, Text: c.publicPath + html.EscapeString(rest)}
}
