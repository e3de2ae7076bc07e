package js

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
)

// A Form says what a fragment of code must be.
type Form uint8

// The forms that templates use.
const (
	Value      Form = iota // an expression
	Statements             // a function body, or a function expression
	Params                 // a parameter list without its parentheses
	Arguments              // what follows the callee of a call, from its opening parenthesis
)

// wrappers make a program of each form. Bare parentheses would cost more, as they may start an arrow function.
var wrappers = [...]struct{ before, after string }{
	Value:      {"if(", "\n);"},
	Statements: {"", ""},
	Params:     {"if(function(", "\n){});"},
	Arguments:  {"if(0", "\n);"},
}

// A Shape is what a fragment is as a whole.
type Shape uint8

// The shapes that a compiler treats differently.
const (
	Other    Shape = iota
	Path           // a name, or a chain of members with no call in it
	Function       // a function or an arrow function
	Call           // one call of a plain path, with any arguments
	Sequence       // expressions joined by commas
)

// A Fragment is a parsed piece of code.
type Fragment struct {
	// Code is the code that was read, with types erased. It is safe to write more code after it.
	Code string
	// Free lists the uses of names that Code does not declare, and of the outer "this", in order.
	Free []Use
	// Declared lists the names that a parameter list binds.
	Declared []string
	Shape    Shape
}

// A Use is one occurrence of a name in a fragment's Code.
type Use struct {
	Start, End int32
	Shorthand  bool // as in { name }
}

// A Reader parses fragments, reusing its memory. It is not safe for concurrent use.
type Reader struct {
	TypeScript bool
	// SkipFree lets Fragment.Free be incomplete where the code has no "this", which saves a scan.
	SkipFree bool

	uses []Use // the block that Free slices are cut from
}

// Read parses code. The error is a *SyntaxError with an offset in code.
func (r *Reader) Read(code string, form Form) (Fragment, error) {
	if len(code) > source.MaxDepth {
		if fault := CheckNesting(code, TS); fault != nil {
			return Fragment{Code: code}, fault
		}
	}
	if fragment, ok := r.readPlain(code, form); ok {
		return fragment, nil
	}
	code = strings.ToValidUTF8(code, "\uFFFD") // the lexer takes stray bytes for letters
	fragment, err := r.parse(code, form)
	// JavaScript reads f<T>(x) as two comparisons.
	if r.TypeScript && (err != nil || strings.Contains(code, ">(")) {
		if fragment, err := r.parse(blankTypes(code, form), form); err == nil && !strings.Contains(code, ">(") {
			return fragment, nil
		}
		erased, typeErr := eraseTypes(code, form)
		if typeErr != nil {
			return Fragment{Code: code}, typeErr
		}
		return r.parse(erased, form)
	}
	return fragment, err
}

func (r *Reader) parse(code string, form Form) (Fragment, error) {
	if form == Statements && (strings.HasPrefix(code, "function") || strings.HasPrefix(code, "async")) {
		if fragment, err := r.parse(strings.TrimRight(code, ";"), Value); err == nil && fragment.Shape == Function {
			return fragment, nil
		}
	}
	fragment := Fragment{Code: code}
	wrapper := wrappers[form]
	program := make([]byte, 0, len(wrapper.before)+len(code)+len(wrapper.after)+1) // the lexer adds a NUL
	program = append(append(append(program, wrapper.before...), code...), wrapper.after...)
	ast, err := syntax.Parse(parse.NewInputBytes(program), syntax.Options{Inline: true})
	if err != nil {
		return fragment, syntaxError(err, code, wrapper.before)
	}

	r.uses = r.uses[:0]
	w := walker{reader: r}
	hasComment := mayHoldComment(code)
	var top syntax.IExpr
	if w.needsTokens = !r.SkipFree || hasComment || strings.Contains(code, "this"); !w.needsTokens {
		top = w.program(ast, form, &fragment)
	}
	if w.needsTokens {
		if w.tokens, err = Scan(code, 0); err != nil {
			return fragment, err
		}
		top = w.program(ast, form, &fragment)
	}
	if w.err != nil {
		return fragment, w.err
	}
	if w.sawRare || strings.IndexByte(code, '\\') >= 0 && hasRareEscape(code) {
		before := "function _($event){" + wrapper.before
		if _, err := transform(before, code, wrapper.after+"\n}", api.LoaderJS); err != nil {
			return fragment, err
		}
	}
	fragment.Free, fragment.Shape = r.cutUses(), shapeOf(top, code)
	if form == Statements && (fragment.Shape == Function || fragment.Shape == Path) {
		if trimmed := strings.TrimRight(code, "; \t\n"); fragment.Shape == Path && strings.Contains(code[len(trimmed):], ";") {
			fragment.Shape = Other // "name;" is a statement to Vue
		} else if hasComment && w.tokens.trimmed() != code {
			return r.parse(w.tokens.trimmed(), form)
		} else {
			fragment.Code = trimmed
		}
	}
	if hasComment && w.tokens.endsInLineComment() {
		fragment.Code += "\n"
	}
	return fragment, nil
}

func hasRareEscape(code string) bool {
	return strings.Contains(code, `\u`) || strings.Contains(code, `\x`) || strings.Contains(code, "`")
}

func mayHoldComment(code string) bool {
	return strings.IndexByte(code, '/') >= 0 && (strings.Contains(code, "//") || strings.Contains(code, "/*")) ||
		strings.IndexByte(code, '-') >= 0 && (strings.Contains(code, "<!--") || strings.Contains(code, "-->"))
}

// trimmed returns the code without the comments around it and the semicolons that end it.
func (t *Tokens) trimmed() string {
	last := len(t.List) - 1
	for t.Type(last) == syntax.SemicolonToken {
		last--
	}
	return t.Source[t.List[0].Start:t.List[last].End]
}

// WithoutComments returns the bounds of code without the comments around it.
func WithoutComments(code string) (start, end int) {
	if !mayHoldComment(code) {
		return 0, len(code)
	}
	t, err := Scan(code, 0)
	if err != nil {
		return 0, len(code)
	}
	return t.Offsets(Range{0, len(t.List)})
}

func (t *Tokens) endsInLineComment() bool {
	tail := t.Source
	if n := len(t.List); n > 0 {
		tail = tail[t.List[n-1].End:]
	}
	tail = tail[strings.LastIndexByte(tail, '\n')+1:]
	return strings.Contains(tail, "//") || strings.Contains(tail, "--")
}

// HasLineComment reports whether code holds a // comment, whose line break is significant.
func HasLineComment(code string) bool {
	if !strings.Contains(code, "//") {
		return false
	}
	tokens, _ := Scan(code, 0)
	at := 0
	for _, token := range tokens.List {
		if strings.Contains(code[at:token.Start], "//") {
			return true
		}
		at = token.End
	}
	return strings.Contains(code[at:], "//")
}

func shapeOf(top syntax.IExpr, code string) Shape {
	switch top := top.(type) {
	case *syntax.ArrowFunc, *syntax.FuncDecl:
		return Function
	case *syntax.GroupExpr:
		if shapeOf(top.X, code) == Function {
			return Function
		}
	case *syntax.CommaExpr:
		return Sequence
	case *syntax.CallExpr:
		if rest := code[pathEnd(code):]; rest != code && isPath(top.X) && strings.HasPrefix(strings.TrimPrefix(rest, "?."), "(") {
			return Call
		}
	}
	if isPath(top) {
		return Path
	}
	return Other
}

func isPath(e syntax.IExpr) bool {
	switch e := e.(type) {
	case *syntax.Var:
		return true
	case *syntax.LiteralExpr:
		return syntax.IsReservedWord(e.TokenType)
	case *syntax.GroupExpr:
		return isPath(e.X)
	case *syntax.DotExpr:
		return isPath(e.X)
	case *syntax.IndexExpr:
		return isPath(e.X)
	}
	return false
}

// syntaxError turns the parser's line and column in the wrapped program into an offset in code.
func syntaxError(err error, code, before string) error {
	cause, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return &SyntaxError{Message: err.Error()}
	}
	if strings.HasPrefix(cause.Message, "too many nested") {
		return &SyntaxError{Message: fmt.Sprintf("more than %d levels of brackets and operators", syntax.NestedExprLimit)}
	}
	text, at := before+code, 0
	for range cause.Line - 1 {
		next := strings.IndexByte(text[at:], '\n')
		if next < 0 {
			return &SyntaxError{Offset: len(code), Message: "unexpected end of the expression"}
		}
		at += next + 1
	}
	for range cause.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return &SyntaxError{Offset: max(at-len(before), 0), Message: cause.Message}
}

func (r *Reader) addUse(start, end int, shorthand bool) {
	if len(r.uses) == cap(r.uses) {
		r.uses = append(make([]Use, 0, max(16, 2*len(r.uses))), r.uses...)
	}
	r.uses = append(r.uses, Use{int32(start), int32(end), shorthand})
}

func (r *Reader) cutUses() []Use {
	n := len(r.uses)
	cut := r.uses[:n:n]
	r.uses = r.uses[n:]
	return cut
}
