// Package closed keeps functions that use nothing from their module away from esbuild.
//
// Vue 2's render functions are such functions, and are most of a large app's code. They need no
// linking, and are generated nearly as short as they can be. So a module gets only a stand-in for
// each, which the chunks replace. That saves a third of such an app's time and memory.
// A function with any syntax that esbuild might have to lower or refuse goes to esbuild as usual.
package closed

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// Functions holds those that have been set aside, for as long as compiled components may be kept.
// The zero value is ready, and safe for concurrent use.
type Functions struct {
	byName sync.Map
}

// SetAside takes a function expression whose syntax has been checked, and returns the call of a
// free variable to write in its place. It reports false if esbuild must see the function.
func (f *Functions) SetAside(function string) (standIn string, ok bool) {
	short, ok := Minify(function)
	if !ok {
		return "", false
	}
	name := "__esvue_closed" + strconv.FormatUint(xxhash.Sum64String(short), 36)
	f.byName.Store(name, short)
	return "/* @__PURE__ */ " + name + "()", true
}

// Code returns the function for which a variable stands, or "".
func (f *Functions) Code(name string) string {
	found, _ := f.byName.Load(name)
	code, _ := found.(string)
	return code
}

// Minify returns a function in ASCII, with short names and no needless space. It reports false
// unless the function is closed and holds only plain syntax.
func Minify(function string) (short string, ok bool) {
	_ = script.PeekMentions(function, func(m script.Mentions) { // after an error, ok stays false
		if rename(m.Names) {
			short, ok = write(m)
		}
	})
	return short, ok
}

// globals are the free names that a closed function may use.
var globals = strings.Fields("undefined arguments Array Boolean Date JSON Math Number Object String parseFloat parseInt")

// rename gives each variable a name of one letter, and reports whether the code is closed.
func rename(mentions []script.Use) bool {
	const letters = "etnrisoaclufdhpmgvybxwkzjqETNRISOACLUFDHPMGVYBXWKZJQ"
	visible := make([]script.Use, 0, len(letters)) // the declarations in scope, each of which gets the letter at its index
	for i, use := range mentions {
		for len(visible) > 0 && visible[len(visible)-1].Scope.To <= use.Token {
			visible = visible[:len(visible)-1]
		}
		at := slices.IndexFunc(visible, func(declared script.Use) bool { return declared.Name == use.Name })
		switch {
		case at < 0 && slices.Contains(globals, use.Name):
			continue
		case at < 0 && use.Access == script.Declaration && len(visible) < len(letters):
			at = len(visible)
			visible = append(visible, use)
		case at < 0 || visible[at].Scope.To <= use.Token:
			return false
		}
		mentions[i].Name = letters[at : at+1]
	}
	return true
}

// write prints the tokens, with the names that the mentions have now.
func write(m script.Mentions) (string, bool) {
	out := make([]byte, 0, len(m.Source))
	mentions := m.Names
	for i := range m.List {
		token := &m.List[i]
		if i > 0 && m.List[i-1].End < token.Start {
			out = append(out, separator(m.Tokens, i)...)
		}
		if c := m.Source[token.Start]; token.End == token.Start+1 && isPunctuation[c] { // as most tokens are
			out = append(out, c)
			continue
		}
		text, ok := shorten(m.Tokens, i)
		if !ok {
			return "", false
		}
		if len(mentions) > 0 && mentions[0].Token == i {
			if mentions[0].IsShorthand {
				out = append(append(out, text...), ':')
			}
			text = mentions[0].Name
			mentions = mentions[1:]
		}
		out = append(out, text...)
	}
	return unsafe.String(unsafe.SliceData(out), len(out)), true // nothing else refers to the bytes
}

var isPunctuation = [256]bool{'(': true, ')': true, '{': true, '}': true, '[': true, ']': true, '.': true, ':': true, ';': true, '?': true}

// separator returns what must stay of the space before token i.
func separator(t *js.Tokens, i int) string {
	before, after := t.Type(i-1), t.Type(i)
	isWord := func(kind syntax.TokenType) bool { return syntax.IsIdentifierName(kind) || syntax.IsNumeric(kind) }
	switch {
	case before == syntax.CommaToken || before == syntax.ColonToken || t.List[i-1].Match > i-1 || t.Closes(i):
		return ""
	case t.List[i].NewlineBefore: // it may end a statement
		return "\n"
	case isWord(before) && (isWord(after) || after == syntax.DotToken), syntax.IsOperator(before) && syntax.IsOperator(after):
		return " "
	}
	return ""
}

// shorten returns the text to write for token i. It reports false for syntax that is newer than ES2015
// or rare in templates, and for what the compiler accepts but strict code does not.
func shorten(t *js.Tokens, i int) (text string, ok bool) {
	text = t.Text(i)
	before, after := t.Type(i-1), t.Type(i+1)
	switch kind := t.Type(i); kind {
	case syntax.FunctionToken, syntax.VarToken, syntax.ReturnToken, syntax.IfToken, syntax.ElseToken, syntax.ThisToken,
		syntax.NullToken, syntax.TypeofToken, syntax.VoidToken, syntax.InToken, syntax.InstanceofToken, syntax.ArrowToken:
		return text, true
	case syntax.CommaToken:
		return text, after != syntax.CloseParenToken
	case syntax.NewToken:
		return text, after != syntax.DotToken
	case syntax.TrueToken, syntax.FalseToken:
		if before == syntax.ColonToken && (after == syntax.CommaToken || after == syntax.CloseBraceToken) {
			text = map[bool]string{true: "!0", false: "!1"}[kind == syntax.TrueToken]
		}
		return text, true
	case syntax.IntegerToken, syntax.DecimalToken:
		return text, !strings.ContainsAny(text, "_n")
	case syntax.StringToken:
		isKey := after == syntax.ColonToken && (before == syntax.OpenBraceToken || before == syntax.CommaToken)
		return shortenString(text, isKey)
	case syntax.TemplateToken, syntax.TemplateStartToken, syntax.TemplateMiddleToken, syntax.TemplateEndToken:
		isTagged := text[0] == '`' && t.EndsOperand(i-1)
		return source.EscapeNonASCII(text), !isTagged && !strings.ContainsAny(text, "<\\\x00")
	case syntax.ExpToken, syntax.ExpEqToken, syntax.NullishToken, syntax.OptChainToken, syntax.NullishEqToken,
		syntax.AndEqToken, syntax.OrEqToken, syntax.MulToken, syntax.AsyncToken:
		return text, kind == syntax.MulToken && t.EndsOperand(i-1) // and so makes no generator
	default:
		isName := syntax.IsIdentifier(kind) || syntax.IsIdentifierName(kind) && (t.IsMember(i) || after == syntax.ColonToken)
		return text, syntax.IsOperator(kind) || isName && source.IsPlain(text) && text != "__proto__"
	}
}

func shortenString(literal string, isKey bool) (string, bool) {
	value := literal[1 : len(literal)-1]
	switch {
	case value == "__proto__" || strings.Contains(value, "<"): // esbuild escapes what would end a script element
		return "", false
	case isKey && source.IsPlain(value) && syntax.AsIdentifierName([]byte(value)):
		return value, true
	case source.IsPlain(value):
		return literal, true
	}
	return source.EscapeNonASCII(source.Quote(js.Unescape(value))), !strings.Contains(value, `\u`) && !octalEscape.MatchString(value)
}

var octalEscape = regexp.MustCompile(`\\[0-9]`)
