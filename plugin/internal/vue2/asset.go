package vue2

import (
	neturl "net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

// assetAttributes returns the attributes of a tag that hold the URL of an asset.
func (b *builder) assetAttributes(tag string) []string {
	if names, ok := b.Config.AssetURLs[tag]; ok {
		return names
	}
	switch tag {
	case "img", "audio", "source":
		return srcAttributes[:1]
	case "video":
		return srcAttributes
	case "image", "use":
		return hrefAttributes
	}
	return nil
}

var (
	srcAttributes  = []string{"src", "poster"}
	hrefAttributes = []string{"href", "xlink:href"}
)

// bundleAssets is the compiler hook that turns the URLs of project files into imports.
func (b *builder) bundleAssets(el *compiler.Element) error {
	if len(el.Bindings) == 0 {
		return nil
	}
	own, common := b.assetAttributes(el.Tag), b.Config.AssetURLs["*"]
	for i := range el.Bindings {
		binding := &el.Bindings[i]
		url, isLiteral := literalOf(binding.Value)
		var code string
		switch {
		case !isLiteral || binding.Dynamic != nil:
		case binding.Name == "srcset" && (el.Tag == "img" || el.Tag == "source"):
			code = b.srcsetCode(el, url)
		case (slices.Contains(own, binding.Name) || slices.Contains(common, binding.Name)) && b.isAsset(url):
			code = b.urlCode(el, url, false)
		}
		if code != "" {
			binding.Value = &compiler.Expression{Range: binding.Value.Range, Code: code}
		}
	}
	return nil
}

// literalOf also accepts :src='"./a.png"', as Vue does.
func literalOf(e *compiler.Expression) (string, bool) {
	if e.Literal {
		return e.Code, true
	}
	code := e.Code
	if len(code) < 2 || code[0] != '"' || len(e.Filters) > 0 || strings.IndexAny(code[1:], `"\`) != len(code)-2 {
		return "", false
	}
	return code[1 : len(code)-1], true
}

func (b *builder) isAsset(url string) bool {
	if strings.HasPrefix(url, "/") {
		return !strings.HasPrefix(url, "//") && b.Config.ImportsRootURL != nil && b.Config.ImportsRootURL(url)
	}
	if url == "" || url[0] != '.' && url[0] != '~' && url[0] != '@' {
		return false
	}
	url = strings.TrimPrefix(url, "~")
	return !slices.ContainsFunc([]string{"//", "http://", "https://", "data:"}, func(p string) bool { return strings.HasPrefix(url, p) })
}

func (b *builder) urlCode(el *compiler.Element, url string, inSrcset bool) string {
	if !b.isAsset(url) {
		return source.Quote(url)
	}
	path, fragment, hasFragment := strings.Cut(component.RequestOf(url), "#")
	path = b.decodedPath(path)
	b.usedNames["require"] = true
	code := "require(" + source.Quote(path) + ")"
	if shadowsRequire(el) {
		code = "__asset" + strconv.Itoa(len(b.shadowedAssets)) + "()"
		b.shadowedAssets = append(b.shadowedAssets, path)
	}
	if inSrcset && strings.Contains(path, " ") {
		code += `.replace(/ /g, "%20")`
	}
	if hasFragment {
		code += " + " + source.Quote("#"+fragment)
	}
	return code
}

// shadowsRequire reports whether a v-for or a slot around an element may declare a local named "require".
func shadowsRequire(el *compiler.Element) bool {
	for ; el != nil; el = el.Parent {
		for _, attr := range el.Attrs {
			declares := attr.Name == "v-for" || attr.Name == "slot-scope" || attr.Name == "scope" ||
				strings.HasPrefix(attr.Name, "v-slot") || strings.HasPrefix(attr.Name, "#")
			if declares && namesRequire(attr.Value) {
				return true
			}
		}
	}
	return false
}

func namesRequire(code string) bool {
	tokens, _ := js.Scan(code, 0) // the compiler reports what cannot be scanned
	for i := range tokens.List {
		if tokens.Text(i) == "require" && !tokens.IsMember(i) {
			return true
		}
	}
	return false
}

// freeShadowedAssets blanks the "_vm." that the compiler has put before those functions, as before any name.
func (b *builder) freeShadowedAssets(body string) string {
	if len(b.shadowedAssets) == 0 {
		return body
	}
	tokens, _ := js.Scan(body, 0) // it is the compiler's own code
	out := []byte(body)
	for i, token := range tokens.List {
		if tokens.Text(i) == "_vm" && tokens.IsMember(i+2) && strings.HasPrefix(tokens.Text(i+2), "__asset") {
			copy(out[token.Start:], "    ")
		}
	}
	return string(out)
}

// writeShadowedAssets declares the functions that load assets from outside the render function.
func (b *builder) writeShadowedAssets(out *source.Buffer) {
	for i, request := range b.shadowedAssets {
		out.Write("function __asset", strconv.Itoa(i), "(){return require(", source.Quote(request), ")}\n")
	}
}

// decodedPath decodes escapes such as %20, unless a file has them in its very name.
func (b *builder) decodedPath(path string) string {
	decoded, err := neturl.PathUnescape(path)
	if err != nil || decoded == path {
		return path
	}
	if _, err := b.Files.Source(decoded); err != nil {
		return path
	}
	if _, err := b.Files.Source(path); err == nil {
		return path
	}
	return decoded
}

// srcsetCode splits candidates as a browser does, so that a URL can hold commas.
func (b *builder) srcsetCode(el *compiler.Element, srcset string) string {
	const space = " \t\n\f\r"
	var parts []string
	for rest := srcset; ; {
		rest = strings.TrimLeft(rest, space+",")
		if rest == "" {
			break
		}
		end := 0
		for end < len(rest) && !strings.Contains(space, rest[end:end+1]) && (rest[end] != ',' || !startsCandidate(rest[end+1:])) {
			end++
		}
		url := rest[:end]
		var descriptor string
		descriptor, rest, _ = strings.Cut(rest[end:], ",")
		descriptor = strings.Trim(descriptor, space)
		if descriptor != "" {
			descriptor = " " + descriptor
		}
		if strings.TrimLeft(rest, space+",") != "" {
			descriptor += ", "
		}
		parts = append(parts, b.urlCode(el, url, true))
		if descriptor != "" {
			parts = append(parts, source.Quote(descriptor))
		}
	}
	return strings.Join(parts, " + ")
}

// startsCandidate reports whether what follows a comma is not more of the same URL.
func startsCandidate(rest string) bool {
	return rest == "" || rest[0] <= ' ' || rest[0] == '~' || strings.HasPrefix(rest, "@/") ||
		strings.HasPrefix(rest, "./") || strings.HasPrefix(rest, "../")
}
