package script

import (
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A Summary is what the module that imports a plain script, or takes it in, has to know of it.
type Summary struct {
	// HasDefault says that a default import yields a value, as it also does from CommonJS.
	// HasNamed says that there may be other exports. Code that cannot be scanned has both, so
	// that esbuild reports its syntax error and nothing else.
	HasDefault, HasNamed bool
	// IsFresh says that the default export is an object literal, or a call of defineComponent or
	// Vue.extend, so that no other code in the script can hold it.
	IsFresh bool
	// Start and End are the offsets of the words "export default" if IsFresh is set.
	Start, End int
	// Options has the keys of that object literal, as far as they are plain.
	Options []Option
	// Declared has every name that the script may declare at its top level, imports included.
	Declared []string
}

// An Option is one entry of a component's options.
type Option struct {
	Key    string
	IsTrue bool // its value is the literal true
}

// Summarize reads the top level of a plain script.
func Summarize(script string, dialect js.Dialect) (summary Summary) {
	js.PeekModule(script, dialect, func(tokens *js.Tokens, err error) {
		if err != nil {
			summary = Summary{HasDefault: true, HasNamed: true}
			return
		}
		summary = (&Code{Tokens: tokens, IsTS: dialect&js.TS != 0}).summary()
	})
	return summary
}

func (c *Code) summary() Summary {
	var summary Summary
	defaults := 0
	declare := func(name int) { summary.Declared = append(summary.Declared, c.Text(name)) }
	for s := range c.eachStatement(js.Range{To: len(c.List)}) {
		c.DeclaredNames(&s, declare)
		switch {
		case s.Kind == ImportStatement:
			for _, one := range s.Specifiers {
				summary.Declared = append(summary.Declared, one.Alias)
			}
		case s.Kind == OtherStatement && s.Export < 0:
			c.varNames(s.Range, declare)
		}
		if s.Export < 0 || s.IsType() {
			continue
		}
		isAssignment := c.Type(s.Keyword) == syntax.EqToken // TypeScript's export =
		if s.ExportsDefault() || isAssignment {
			defaults++
		}
		if !s.IsDefault {
			summary.HasNamed = true
		}
		if object, ok := c.FreshOptions(&s); ok {
			summary.IsFresh = true
			summary.Start, summary.End = c.Offsets(js.Range{From: s.Export, To: s.Keyword})
			summary.Options = c.options(object)
		}
	}
	summary.HasDefault = defaults > 0
	summary.IsFresh = summary.IsFresh && defaults == 1
	if !summary.HasDefault && !summary.HasNamed && c.usesCommonJSExports() {
		return Summary{HasDefault: true, HasNamed: true, Declared: summary.Declared}
	}
	return summary
}

// varNames visits the names that "var" declares anywhere in r.
func (c *Code) varNames(r js.Range, visit func(name int)) {
	for i := r.From; i < r.To; i++ {
		if c.List[i].Type != syntax.VarToken || !c.DeclaresVariables(i) {
			continue
		}
		declarators, _ := c.Declarators(i)
		for _, d := range declarators {
			c.BoundNames(d.Target, visit)
		}
	}
}

// FreshOptions reports whether a statement exports as its default an object literal, or a call of
// defineComponent or Vue.extend. It returns the literal, or the arguments of the call.
func (c *Code) FreshOptions(s *Statement) (object js.Range, ok bool) {
	if !s.IsDefault || s.Kind != OtherStatement {
		return object, false
	}
	i := s.Keyword
	switch {
	case c.Text(i) == "defineComponent":
		i = c.Skip(i+1, syntax.LtToken)
	case c.Text(i) == "Vue" && c.IsMember(i+2) && c.Text(i+2) == "extend":
		i = c.Skip(i+3, syntax.LtToken)
	}
	switch {
	case i == s.Keyword && c.Type(i) == syntax.OpenBraceToken:
		object = js.Range{From: i, To: c.Next(i)}
	case i > s.Keyword && c.Type(i) == syntax.OpenParenToken:
		object = c.Inside(i)
	default:
		return object, false
	}
	end := c.Next(i)
	return object, c.Skip(end, syntax.SemicolonToken) >= s.To || c.IsCast(end)
}

func (c *Code) options(object js.Range) (options []Option) {
	if c.Type(object.From) != syntax.OpenBraceToken {
		return nil
	}
	options = make([]Option, 0, 8)
	for item := range c.Items(object.From) {
		if key, ok := c.Key(item.From); ok {
			options = append(options, Option{key, item.Len() == 3 && c.Type(item.To-1) == syntax.TrueToken})
		}
	}
	return options
}

// IsForeignJSX reports whether a script says that its JSX is for another library than Vue:
// it imports React or Preact, or a comment has a @jsx pragma that does not name Vue.
func IsForeignJSX(script string, dialect js.Dialect) (foreign bool) {
	if !strings.Contains(script, "@jsx") && !strings.Contains(script, "react") {
		return false
	}
	js.PeekModule(script, dialect, func(tokens *js.Tokens, _ error) {
		foreign = importsReact(tokens) || hasForeignPragma(tokens)
	})
	return foreign
}

func importsReact(tokens *js.Tokens) bool {
	for found := range tokens.Imports() {
		if name, _, _ := strings.Cut(found.Module, "/"); name == "react" || name == "preact" {
			return true
		}
	}
	return false
}

func hasForeignPragma(tokens *js.Tokens) bool {
	for i := range tokens.List {
		comments := tokens.Before(i)
		if !strings.Contains(comments, "@jsx") {
			continue
		}
		words := strings.FieldsFunc(comments, func(r rune) bool { return r <= ' ' || r == '*' || r == '/' })
		if at := slices.Index(words, "@jsxImportSource"); at >= 0 && at+1 < len(words) && words[at+1] == "vue" {
			return false
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "@jsx") }) {
			return true
		}
	}
	return false
}

func (c *Code) usesCommonJSExports() bool {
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
