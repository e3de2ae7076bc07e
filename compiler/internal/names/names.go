// Package names respells the names of tags, props and events as Vue does.
package names

import "strings"

// IsWordByte reports whether c is an ASCII letter, a digit or "_".
func IsWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

// Camelize turns "my-prop" into "myProp".
func Camelize(name string) string {
	if strings.IndexByte(name, '-') < 0 {
		return name
	}
	return string(AppendCamelized(make([]byte, 0, 64), name, false))
}

// Pascalize turns "my-box" into "MyBox".
func Pascalize(name string) string { return string(AppendCamelized(make([]byte, 0, 64), name, true)) }

// AppendCamelized appends what [Camelize] returns or, with capital, what [Pascalize] does.
func AppendCamelized(out []byte, name string, capital bool) []byte {
	for i := 0; i < len(name); i++ {
		if name[i] == '-' && i+1 < len(name) && IsWordByte(name[i+1]) {
			i++
			capital = true
		}
		c := name[i]
		if capital && c-'a' < 26 {
			c -= 'a' - 'A'
		}
		out = append(out, c)
		capital = false
	}
	return out
}

// Hyphenate turns "myProp" into "my-prop".
func Hyphenate(name string) string {
	out := make([]byte, 0, len(name)+4)
	for i := range len(name) {
		if name[i]-'A' < 26 && i > 0 && IsWordByte(name[i-1]) {
			out = append(out, '-')
		}
		out = append(out, name[i])
	}
	return strings.ToLower(string(out))
}

// Attribute returns the attribute that shows a DOM property in HTML.
func Attribute(property string) string {
	switch property {
	case "acceptCharset", "httpEquiv":
		return Hyphenate(property)
	case "className":
		return "class"
	case "htmlFor":
		return "for"
	}
	return strings.ToLower(property)
}
