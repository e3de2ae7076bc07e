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

// wrappers make a program of each form. They use "if" because the parser is slow on bare parentheses, which may start an arrow function.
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
	// Inner lists, if the reader was asked to, all other names but the keys of objects: members, and Code's own variables.
	Inner []string
	// ReadsInner says that Code reads a member by its name, or one of its own variables.
	ReadsInner bool
	// IsPlace says that the whole is a variable or a member, perhaps in parentheses.
	IsPlace bool
	Shape   Shape
}

// A Use is one occurrence of a name in a fragment's Code.
type Use struct {
	Start, End int32
	From, To   int32 // the bounds of an Update; To is also the end of an Assign's value
	Access     Access
	Shorthand  bool // as in { name }
	// StandsAlone says that an Update is a whole statement.
	StandsAlone bool
}

// An Access is what code does with a name.
type Access uint8

// The kinds of access. The last three write.
const (
	Read      Access = iota
	Construct        // new name, or new name.member
	Assign           // name = value, or name += value and the like
	Update           // name++, --name and the like
	Store            // any other write: in a pattern, in parentheses or in the head of a loop
)

// A Reader parses fragments, reusing its memory. It is not safe for concurrent use.
type Reader struct {
	TypeScript bool
	// SkipFree lets Fragment.Free be incomplete where the code has no "this", which saves a scan.
	SkipFree bool
	// ListInner asks for Fragment.Inner. It cannot be combined with SkipFree.
	ListInner bool

	uses            block[Use]
	inner, declared block[string]
	locals          []string // the short cut's variables in scope
	sawInnerRead    bool
}

// A block cuts many short lists from one allocation.
type block[T any] struct{ list []T }

func (b *block[T]) add(value T) {
	if len(b.list) == cap(b.list) {
		b.list = append(make([]T, 0, max(64, 2*len(b.list))), b.list...)
	}
	b.list = append(b.list, value)
}

// cut returns the list, and starts the next one.
func (b *block[T]) cut() []T {
	n := len(b.list)
	list := b.list[:n:n]
	b.list = b.list[n:]
	return list
}

// start drops what a declined or failed reading has collected.
func (r *Reader) start() {
	r.uses.list = r.uses.list[:0]
	r.inner.list = r.inner.list[:0]
	r.declared.list = r.declared.list[:0]
	r.locals = r.locals[:0]
	r.sawInnerRead = false
}

// finish hands what has been collected to a fragment.
func (r *Reader) finish(fragment *Fragment) {
	fragment.Free = r.uses.cut()
	fragment.Inner = r.inner.cut()
	fragment.Declared = r.declared.cut()
	fragment.ReadsInner = r.sawInnerRead
}

func (r *Reader) addInner(name string) {
	if r.ListInner {
		r.inner.add(name)
	}
}

func (r *Reader) readsInner(name string) {
	r.sawInnerRead = r.ListInner
	r.addInner(name)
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
	return r.readFully(code, form)
}

func (r *Reader) readFully(code string, form Form) (Fragment, error) {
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
	spelled := renameAwait(code)
	program := make([]byte, 0, len(wrapper.before)+len(code)+len(wrapper.after)+1) // the lexer adds a NUL
	program = append(append(append(program, wrapper.before...), spelled...), wrapper.after...)
	ast, err := syntax.Parse(parse.NewInputBytes(program), syntax.Options{Inline: true})
	if err != nil {
		return fragment, syntaxError(err, code, wrapper.before)
	}

	hasComment := mayHoldComment(code)
	w := walker{reader: r, needsTokens: !r.SkipFree || hasComment || strings.Contains(code, "this")}
	var top syntax.IExpr
	if !w.needsTokens {
		top = w.program(ast, form)
	}
	if w.needsTokens {
		w.tokens, err = Scan(spelled, 0)
		if err != nil {
			return fragment, err
		}
		top = w.program(ast, form)
	}
	if w.err != nil {
		return fragment, w.err
	}
	if hasComment && !r.SkipFree {
		if at := w.tokens.htmlComment(); at >= 0 {
			return fragment, &SyntaxError{Offset: at, Message: "an HTML comment cannot stand in JavaScript"}
		}
	}
	if w.sawRare || hasRareEscape(code) {
		before := "function _($event){" + wrapper.before
		if _, err := transform(before, spelled, wrapper.after+"\n}", api.LoaderJS); err != nil {
			return fragment, err
		}
	}
	r.finish(&fragment)
	fragment.Shape = shapeOf(top, code)
	fragment.IsPlace = isPlace(top)
	if form == Statements && (fragment.Shape == Function || fragment.Shape == Path) {
		trimmed := strings.TrimRight(code, "; \t\n")
		switch {
		case fragment.Shape == Path && strings.Contains(code[len(trimmed):], ";"):
			fragment.Shape = Other // "name;" is a statement to Vue
		case hasComment && w.tokens.trimmed() != spelled:
			return r.parse(w.tokens.trimmed(), form)
		default:
			fragment.Code = trimmed
		}
	}
	if hasComment && w.tokens.endsInLineComment() {
		fragment.Code += "\n"
	}
	return fragment, nil
}

// renameAwait respells each "await" that has no operand. Outside a module it is a plain name, which the parser does not know.
func renameAwait(code string) string {
	if !strings.Contains(code, "await") {
		return code
	}
	t, _ := Scan(code, 0)
	out := []byte(code)
	for i, token := range t.List {
		if token.Type != syntax.AwaitToken || t.IsMember(i) || t.Type(i-1) == syntax.ForToken {
			continue
		}
		next := t.Text(i + 1)
		if next == "" || strings.IndexByte(".,;:?)]}=<>&|*%", next[0]) >= 0 || strings.HasPrefix(next, "!=") || next == "+" {
			out[token.Start] = '$'
		}
	}
	return string(out)
}

// hasRareEscape reports whether code may hold an invalid escape, which the parser would let through.
func hasRareEscape(code string) bool {
	for {
		_, after, found := strings.Cut(code, `\`)
		if !found || after == "" {
			return false
		}
		switch c := after[0]; {
		case c == 'x' && len(after) > 2 && strings.Trim(after[1:3], "0123456789abcdefABCDEF") == "":
		case c == 'x', c == 'u', c-'0' < 10:
			return true
		}
		code = after[1:]
	}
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
	text := before + code
	at := 0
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
	return &SyntaxError{Offset: max(at-len(before), 0), Message: strings.TrimSuffix(cause.Message, " in if statement")} // that is the wrapper
}
