package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

// urlAttributes lists, for each element, the attributes that name files.
var urlAttributes = map[string][]string{
	"audio": {"src"}, "embed": {"src"}, "input": {"src"}, "script": {"src"}, "track": {"src"}, "video": {"src", "poster"},
	"img": {"src", "srcset"}, "source": {"src", "srcset"}, "link": {"href", "imagesrcset"},
	"image": {"href", "xlink:href"}, "use": {"href", "xlink:href"}, "object": {"data"}, "meta": {"content"},
}

// metaFiles lists the names and properties of the meta elements whose content names a file.
var metaFiles = strings.Fields(`msapplication-tileimage msapplication-square70x70logo msapplication-square150x150logo
	msapplication-wide310x150logo msapplication-square310x310logo msapplication-config twitter:image
	og:image og:image:url og:image:secure_url og:audio og:audio:secure_url og:video og:video:secure_url`)

// A scan is what one reading of a page finds.
type scan struct {
	text       string // with template actions masked
	references []Reference
	loaded     []string // the URLs of all scripts and stylesheets
	insertAt   int      // where the tags for the built files go
}

func scanPage(page string) *scan {
	s := &scan{text: maskActions(page), insertAt: len(page)}
	tokens := tokenize(s.text)
	for i, t := range tokens {
		if t.kind == html.StartTagToken {
			s.element(page, t, tokens[i+1:])
		}
	}
	for _, anchor := range []token{{kind: html.EndTagToken, name: "head"}, {kind: html.StartTagToken, name: "body"}, {kind: html.EndTagToken, name: "body"}} {
		if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == anchor.kind && t.name == anchor.name }); i >= 0 {
			s.insertAt = tokens[i].start
			break
		}
	}
	return s
}

func (s *scan) element(page string, tag token, following []token) {
	all := attributesOf(s.text, tag)
	r := Reference{Kind: kindOf(tag.name, all), elementStart: tag.start, elementEnd: tag.end}
	content := token{start: tag.end, end: tag.end}
	if tag.name == "script" || tag.name == "style" {
		end := slices.IndexFunc(following[:min(len(following), 2)], func(t token) bool { return t.kind == html.EndTagToken })
		if end < 0 {
			return
		}
		content.end = following[end].start
		r.elementEnd = following[end].end
	}
	for _, a := range all {
		if tag.name == "script" && a.name == "src" || r.Kind == Stylesheet && a.name == "href" {
			s.loaded = append(s.loaded, html.UnescapeString(page[a.start:a.end]))
		}
	}
	if all.has("vite-ignore") {
		return
	}
	if r.Kind == InlineModule && !strings.ContainsRune(s.text[content.start:content.end], masked) {
		r.Start, r.End = content.start, content.end
		s.references = append(s.references, r)
		return
	}
	if tag.name == "style" {
		s.stylesheet(content.start, content.end)
	}
	for _, a := range all {
		switch {
		case a.name == "style" && (r.Kind == Asset || r.Kind == SeparateStylesheet):
			s.stylesheet(a.start, a.end)
		case !slices.Contains(urlAttributes[tag.name], a.name) || tag.name == "meta" && !namesFile(all):
		case !strings.HasSuffix(a.name, "srcset"):
			s.add(r, a.start, a.end, a.value)
			if r.Kind == Module || r.Kind == Stylesheet {
				return // the element may go, with all of its attributes
			}
		case r.Kind == Asset:
			s.sourceSet(r, a)
		}
	}
}

func kindOf(element string, all attributes) Kind {
	relations := strings.Fields(strings.ToLower(all.value("rel")))
	switch {
	case element == "script" && strings.EqualFold(all.value("type"), "module") && all.has("src"):
		return Module
	case element == "script" && strings.EqualFold(all.value("type"), "module"):
		return InlineModule
	case element != "link" || !slices.Contains(relations, "stylesheet"):
		return Asset
	case all.has("media") || all.has("disabled") || slices.Contains(relations, "alternate"):
		return SeparateStylesheet
	}
	return Stylesheet
}

func namesFile(meta attributes) bool {
	return slices.Contains(metaFiles, strings.ToLower(meta.value("name"))) || slices.Contains(metaFiles, strings.ToLower(meta.value("property")))
}

func (s *scan) add(r Reference, start, end int, url string) {
	r.URL = strings.TrimSpace(url)
	r.Start, r.End = start, end
	first, _, _ := strings.Cut(r.URL, "/")
	isLocal := r.URL != "" && r.URL[0] != '#' && !strings.HasPrefix(r.URL, "//") && !strings.Contains(first, ":")
	if isLocal && !strings.ContainsRune(r.URL, masked) {
		s.references = append(s.references, r)
	}
}

// sourceSet adds each URL in a list such as "a.png 1x, b.png 2x".
func (s *scan) sourceSet(r Reference, a attribute) {
	for rest := s.text[a.start:a.end]; ; {
		rest = strings.TrimLeft(rest, space+",")
		if rest == "" {
			return
		}
		start := a.end - len(rest)
		url := rest
		if end := strings.IndexAny(rest, space); end >= 0 {
			url = rest[:end]
		}
		url = strings.TrimRight(url, ",")
		s.add(r, start, start+len(url), html.UnescapeString(url))
		_, rest, _ = strings.Cut(rest[len(url):], ",")
	}
}

// stylesheet adds the URLs in a style element or attribute.
func (s *scan) stylesheet(start, end int) {
	code := strings.ReplaceAll(s.text[start:end], string(masked), "_")
	for _, found := range style.References(source.Text{Code: code}) {
		r := Reference{inCSS: true}
		if found.Import {
			r.Kind = SeparateStylesheet
		}
		if !strings.ContainsRune(s.text[start+found.Start:start+found.End], masked) {
			// In an attribute, the quotes of a url() may be entities.
			s.add(r, start+found.Start, start+found.End, strings.Trim(html.UnescapeString(found.URL), `"'`))
		}
	}
}
