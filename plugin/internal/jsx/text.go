package jsx

import (
	"html"
	"strings"
)

// Text returns the value of JSX text: its entities are decoded, the spaces around its line
// breaks are dropped, and the lines that are left are joined with one space.
func Text(written string) string {
	text := decodeEntities(written)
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
		decoded := html.UnescapeString("&" + name + ";")
		if closed && (decoded == ";" || !strings.HasSuffix(decoded, ";")) {
			parts[i+1] = decoded + rest
		}
	}
	return strings.Join(parts, "")
}

// AttributeName turns xlinkHref into xlink:href, and returns any other name as it is.
func AttributeName(name string) string {
	rest, ok := strings.CutPrefix(name, "xlink")
	if !ok || rest == "" || !IsUpper(rest[0]) {
		return name
	}
	return "xlink:" + LowerFirst(rest)
}

// LowerFirst turns "Click" into "click".
func LowerFirst(name string) string {
	if name == "" || !IsUpper(name[0]) {
		return name
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// IsDirective reports whether an attribute's name has the form v-name or vName.
func IsDirective(name string) bool {
	return len(name) > 1 && name[0] == 'v' && (name[1] == '-' || IsUpper(name[1]))
}

// IsUpper reports whether c is a capital ASCII letter.
func IsUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
