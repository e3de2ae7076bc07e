package old

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// HasDefaultExport reports whether a default import of the script yields a value, which it also
// does if the script is CommonJS. Code that cannot be scanned counts as having one, so that
// esbuild reports its syntax error and nothing else.
func HasDefaultExport(script string, dialect js.Dialect) bool {
	if !source.Contains(script, "export") {
		return false
	}
	if PlainDefaultExport(script, dialect) >= 0 {
		return true
	}
	c, err := scan(source.Text{Code: script}, dialect)
	if err != nil {
		return true
	}
	isModule := false
	for _, s := range c.statements(js.Range{To: len(c.List)}) {
		if s.exportsDefault() || s.export >= 0 && c.Type(s.keyword) == syntax.EqToken {
			return true
		}
		isModule = isModule || s.export >= 0 && !s.isType()
	}
	return !isModule && c.usesCommonJSExports()
}

// PlainDefaultExport returns the offset of an "export default " that starts a line, if nothing before
// it could have opened a comment, a string, an element or a declaration that is still open, or else -1.
func PlainDefaultExport(script string, dialect js.Dialect) int {
	const keywords = "export default "
	at := source.Index(script, keywords)
	if at < 0 || strings.HasPrefix(strings.TrimSpace(script[at+len(keywords):]), "interface") {
		return -1
	}
	before := strings.TrimRight(script[:at], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") || strings.HasSuffix(strings.TrimRight(before, "\r\n"), `\`) {
		return -1
	}
	if MayEndInComment(before) || strings.Contains(before, "`") || mayOpenElement(before) || dialect&js.TS != 0 && strings.Contains(before, "declare ") {
		return -1
	}
	return at
}

// MayEndInComment reports whether the last "/*" of some code has no "*/" after it.
func MayEndInComment(code string) bool {
	opened := false
	for at := source.Index(code, "/*"); at >= 0; at = source.Index(code, "/*") {
		code, opened = code[at+2:], true
	}
	return opened && !source.Contains(code, "*/")
}

func (s *statement) exportsDefault() bool {
	return s.isDefault && !s.isType() || s.defaultSpecifier() != nil
}

// defaultSpecifier returns the "x as default" of an export, or nil.
func (s *statement) defaultSpecifier() *specifier {
	for i, one := range s.specifiers {
		if s.kind == exportList && one.alias == "default" && !one.typeOnly && !s.typeOnly {
			return &s.specifiers[i]
		}
	}
	return nil
}

func (c *code) usesCommonJSExports() bool {
	for i := range c.List {
		if c.Text(i) != "exports" {
			continue
		}
		if c.IsMember(i) && c.Text(i-2) == "module" && !c.IsMember(i-2) || !c.IsMember(i) && c.Type(i+1) == syntax.DotToken {
			return true
		}
	}
	return false
}
