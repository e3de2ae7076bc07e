package vue3

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/html"
	"github.com/esvue/esvue/internal/source"
)

var usualAssetTags = map[string][]string{
	"video":  {"src", "poster"},
	"source": {"src"},
	"img":    {"src"},
	"image":  {"xlink:href", "href"},
	"use":    {"xlink:href", "href"},
}

// resolveAssets turns an attribute that names files into a binding of their imports.
func (s *session) resolveAssets(el *node, a *attribute) {
	options := &s.options.Assets
	if options.Off || a.value == "" || a.name == "class" {
		return
	}
	attributes, isListed := options.Tags[el.tag]
	if !isListed {
		attributes = usualAssetTags[el.tag]
	}
	var code string
	switch {
	case slices.Contains(attributes, a.name) || slices.Contains(options.Tags["*"], a.name):
		// In <img>, "#name" is an import of the package's own. In <use> it is a fragment.
		mayBeSubpath := el.tag != "image" && el.tag != "use" && slices.Contains(usualAssetTags[el.tag], a.name)
		if a.value[0] != '#' || mayBeSubpath {
			code = s.importURL(a.value, a.span)
		}
	case a.name == "srcset" && (el.tag == "img" || el.tag == "source"):
		code = s.importCandidates(a)
	}
	if code != "" {
		a.directive = vBind
		a.arg = a.name
		a.expr = s.generated(code, a.span)
		a.expr.constant = cacheable
	}
}

// importURL returns the code for a URL, or "" if it is not to be imported.
func (s *session) importURL(address string, at span) string {
	address, _ = html.Trim(address)
	if address == "" || address == "#" || isExternal(address) || !s.options.Assets.Absolute && !strings.ContainsAny(address[:1], ".~@#") {
		return ""
	}
	if address[0] == '~' {
		address = strings.TrimPrefix(address[1:], "/")
	}
	file, fragment := address, ""
	if hash := strings.IndexByte(address, '#'); hash > 0 {
		file, fragment = address[:hash], " + "+source.Quote(address[hash:])
	}
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	if keep := s.options.Assets.Keep; file == "" || keep != nil && keep(file) {
		return ""
	}
	number, ok := s.assetNumbers[file]
	if !ok {
		number = len(s.assets)
		s.assetNumbers[file] = number
		s.assets = append(s.assets, Asset{file, int(at.start), int(at.end)})
	}
	return "_imports_" + strconv.Itoa(number) + fragment
}

// isExternal reports whether a URL has a host or a scheme. A module of a plugin's, as in "virtual:logo", has neither.
func isExternal(address string) bool {
	scheme, rest, hasScheme := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "data", "blob", "about", "mailto", "tel", "javascript", "cid":
		return hasScheme
	}
	return strings.HasPrefix(address, "//") || strings.HasPrefix(rest, "//") && !strings.ContainsAny(scheme, "/?#")
}

// importCandidates returns the code for a srcset, or "" if none of its URLs is to be imported.
func (s *session) importCandidates(a *attribute) string {
	var terms []string
	var text strings.Builder // what has not gone into a term yet
	for rest := strings.TrimLeft(a.value, spaces+","); rest != ""; {
		stops := spaces + ","
		if isExternal(rest[:min(len(rest), len("https://"))]) { // such a URL can hold commas
			stops = spaces
		}
		address := rest
		if end := strings.IndexAny(rest, stops); end >= 0 {
			address = strings.TrimRight(rest[:end], ",")
		}
		descriptor, after, _ := strings.Cut(rest[len(address):], ",")
		rest = strings.TrimLeft(after, spaces+",")

		if code := s.importURL(address, a.span); code == "" {
			text.WriteString(address)
		} else {
			terms = append(terms, source.Quote(text.String()), code)
			text.Reset()
		}
		if descriptor := strings.Trim(descriptor, spaces); descriptor != "" {
			text.WriteString(" " + descriptor)
		}
		if rest != "" {
			text.WriteString(", ")
		}
	}
	if terms == nil {
		return ""
	}
	terms = append(terms, source.Quote(text.String()))
	return strings.Join(slices.DeleteFunc(terms, func(term string) bool { return term == `""` }), " + ")
}
