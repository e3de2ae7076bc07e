package old

import (
	"html"
	"strings"
	"unicode"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// writeElement writes the element that token open starts. A fragment becomes an array.
func (x *jsxCompiler) writeElement(open int) {
	closing := x.List[open].Match
	tagEnd := x.find(js.Range{From: open + 1, To: closing}, js.JSXTagEndToken)
	children := js.Range{From: tagEnd + 1, To: closing}
	if tagEnd == open+1 {
		x.out.WriteFor(x.text, x.List[open].Start, "[")
		x.writeChildren(children, "")
		x.catchUp(x.List[closing].End)
		x.out.Write("]")
		return
	}
	tag := x.Text(open + 1)
	if x.Type(open+1) != js.JSXNameToken {
		x.errors.Add(x.errorf(token(open+1), "expected the name of a tag"))
		return
	}
	if syntax.IsIdentifierName(x.Type(open - 1)) { // return<p />
		x.out.Write(" ")
	}
	x.out.WriteFor(x.text, x.List[open].Start, x.creators[open]+"(")
	if strings.Contains(tag, ".") || !isNativeTag(tag) && x.lookUp(tag, open) != nil {
		x.copy(&x.out, token(open+1))
	} else {
		x.out.WriteFor(x.text, x.List[open+1].Start, source.Quote(tag))
	}
	if attributes := (js.Range{From: open + 2, To: tagEnd}); attributes.Len() > 0 {
		x.out.Write(", ")
		x.writeData(open, x.attributes(attributes))
	}
	if x.writeChildren(children, ", [") {
		x.out.Write("]")
	}
	x.catchUp(x.List[closing].End)
	x.out.Write(")")
}

// writeChildren writes the children, if there are any, after opener.
func (x *jsxCompiler) writeChildren(r js.Range, opener string) (wrote bool) {
	separator := opener
	for i := r.From; i < r.To; i = x.Next(i) {
		child, text := x.List[i], ""
		if child.Type == js.JSXTextToken {
			if text = condense(decodeEntities(x.Text(i))); text == "" {
				continue
			}
		} else if child.Match == i+1 {
			continue // braces with at most a comment
		}
		x.out.Write(separator)
		separator, wrote = ", ", true
		x.catchUp(child.Start)
		switch child.Type {
		case js.JSXTextToken:
			x.out.WriteFor(x.text, child.Start, source.Quote(text))
		case js.JSXOpenToken:
			x.writeElement(i)
		default:
			x.writeOperand(x.Inside(i))
		}
	}
	return wrote
}

// writeOperand writes an expression where a comma would end it.
func (x *jsxCompiler) writeOperand(r js.Range) {
	if x.find(r, syntax.CommaToken) == r.To {
		x.writeExpression(r)
		return
	}
	x.out.Write("(")
	x.writeExpression(r)
	x.out.Write(")")
}

// condense drops the spaces around line breaks, and joins the lines that are left with one.
func condense(text string) string {
	var out strings.Builder
	for first := true; ; first = false {
		end := strings.IndexAny(text, "\r\n")
		line := text
		if end >= 0 {
			line = strings.TrimRight(text[:end], " \t")
		}
		if !first {
			line = strings.TrimLeft(line, " \t")
		}
		if line != "" && out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(strings.ReplaceAll(line, "\t", " "))
		if end < 0 {
			return out.String()
		}
		text = text[end+1:]
	}
}

// decodeEntities decodes those that end in a semicolon. Unlike HTML, JSX leaves "?a&copy=1" alone.
func decodeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	parts := strings.Split(text, "&")
	for i, part := range parts[1:] {
		parts[i+1] = "&" + part
		name, rest, closed := strings.Cut(part, ";")
		if decoded := html.UnescapeString("&" + name + ";"); closed && (decoded == ";" || !strings.HasSuffix(decoded, ";")) {
			parts[i+1] = decoded + rest
		}
	}
	return strings.Join(parts, "")
}

// isNativeTag reports whether HTML or SVG has the tag. A variable of that name is then no component.
func isNativeTag(tag string) bool {
	return tag != "" && !unicode.IsUpper(rune(tag[0])) && strings.Contains(nativeTags, " "+tag+" ")
}

const nativeTags = " a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption cite code" +
	" col colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure footer form" +
	" h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd keygen label legend li link main map mark" +
	" math menu menuitem meta meter nav noscript object ol optgroup option output p param picture pre progress q rb rp rt" +
	" rtc ruby s samp script section select slot small source span strong style sub summary sup table tbody td template" +
	" textarea tfoot th thead time title tr track u ul var video wbr" +
	" altGlyph altGlyphDef altGlyphItem animate animateColor animateMotion animateTransform circle clipPath color-profile" +
	" cursor defs desc ellipse feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting" +
	" feDisplacementMap feDistantLight feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode" +
	" feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence filter font font-face" +
	" font-face-format font-face-name font-face-src font-face-uri foreignObject g glyph glyphRef hkern image line" +
	" linearGradient marker mask metadata missing-glyph mpath path pattern polygon polyline radialGradient rect set stop" +
	" svg switch symbol text textPath tref tspan use view vkern "
