package dialect

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

const backToSass1 = ", or go back to Sass 1: npm install -D sass-embedded@1"

// CheckSass2 returns an error where Sass 2 has copied a Sass 1 expression into its output.
// Sass 2 gives no warning for these, and browsers drop the declaration or misread it.
// sources returns the code of all that was compiled.
func CheckSass2(output source.Text, sources func() []string) error {
	divisors := sync.OnceValue(func() map[string]bool { return divisorsOfVariables(sources()) })
	var errors source.Diagnostics
	for w := newWindow(output.Code); w.advance() && !errors.Full(); {
		property := w.head.code
		if property == "@media" || property == "@container" {
			property = ""
		} else if w.head.kind != css.IdentToken && w.head.kind != css.CustomPropertyNameToken {
			continue
		}
		left, slash, last := w.tokens[1], w.tokens[2], w.tokens[3]
		if name := strings.TrimSuffix(last.code, "("); last.kind == css.FunctionToken && wasRemoved(name, property) {
			errors.Add(output.Errorf(last.start, last.start+len(name), "Sass 2 has no %s() and left the call in the CSS", name).
				WithHint("Use the sass:color module" + backToSass1))
		}
		if left.isNumeric() && w.endsInDivisor() && w.isDivision(property, divisors) {
			errors.Add(output.Errorf(slash.start, slash.start+1, `Sass 2 does not divide with "/" and left "%s / %s" in the CSS`, left.code, last.code).
				WithHint("Use math.div() to divide, and #{$a}/2 for a slash" + backToSass1))
		}
	}
	return errors.Err()
}

// isDivision reports whether the slash between the last two numbers was meant to divide. property is "" in a query.
func (w *window) isDivision(property string, divisors func() map[string]bool) bool {
	left, right := w.tokens[1], w.tokens[3]
	has := func(part string) bool { return strings.Contains(property, part) }
	isRatio := left.kind == css.NumberToken && right.kind == css.NumberToken
	mayBeDivisor := right.kind == css.NumberToken && right.code != "0"
	switch {
	case property == "font" || strings.HasPrefix(property, "--") || w.isIn("var") || has("-image") && has("border") || has("mask-border"):
	case property == "" || property == "aspect-ratio":
		if !isRatio {
			return true
		}
	case has("grid") && !has("gap") && !has("auto") && !has("template-"):
		return mayBeDivisor && !isRatio // "$start / 3" is too common to doubt
	case has("radius") || w.isIn("inset", "rect", "xywh") || property == "background" || strings.HasSuffix(property, "mask") || property == "offset":
		return mayBeDivisor
	default:
		return true
	}
	return divisors()[right.code] // CSS allows this slash, so only the source can tell
}

// divisorsOfVariables returns each whole number above 1 that follows a variable and a slash, as in $a/2.
// A fraction is left out, as $size/1.5 is how Sass 2 writes a line height.
func divisorsOfVariables(sources []string) map[string]bool {
	divisors := map[string]bool{}
	for _, code := range sources {
		for w := newWindow(code); w.advance(); {
			if n, err := strconv.Atoi(w.tokens[3].code); err == nil && n > 1 && w.tokens[0].code == "$" && w.endsInDivisor() {
				divisors[strconv.Itoa(n)] = true
			}
		}
	}
	return divisors
}

type token struct {
	kind  css.TokenType
	code  string
	start int
}

func (t token) isNumeric() bool {
	return t.kind == css.NumberToken || t.kind == css.DimensionToken || t.kind == css.PercentageToken
}

// A window slides over the tokens of CSS or Sass, and leaves out space and comments.
type window struct {
	code      string
	input     *parse.Input
	lexer     *css.Lexer
	head      token    // the first of the statement
	tokens    [4]token // the last that were read
	functions []string // those that are open, with "" for a plain parenthesis
}

func newWindow(code string) *window {
	input := parse.NewInputString(code)
	return &window{code: code, input: input, lexer: css.NewLexer(input)}
}

func (w *window) advance() bool {
	for {
		start := w.input.Offset()
		if strings.HasPrefix(w.code[start:], "//") {
			comment, _, _ := strings.Cut(w.code[start:], "\n")
			w.input.Move(len(comment))
			w.input.Skip()
			continue
		}
		kind, _ := w.lexer.Next()
		next := token{kind, w.code[start:w.input.Offset()], start}
		switch kind {
		case css.WhitespaceToken, css.CommentToken:
			continue
		case css.FunctionToken, css.LeftParenthesisToken:
			w.functions = append(w.functions, strings.TrimSuffix(next.code, "("))
		case css.RightParenthesisToken:
			w.functions = w.functions[:max(len(w.functions)-1, 0)]
		}
		if before := w.tokens[3].code; before == "" || before == ";" || before == "{" || before == "}" {
			w.head = next
		}
		w.tokens = [...]token{w.tokens[1], w.tokens[2], w.tokens[3], next}
		return kind != css.ErrorToken
	}
}

func (w *window) isIn(names ...string) bool {
	return slices.ContainsFunc(w.functions, func(name string) bool { return slices.Contains(names, name) })
}

// endsInDivisor reports whether the last tokens are a slash that no function gives a meaning, and a number.
func (w *window) endsInDivisor() bool {
	return w.tokens[2].code == "/" && w.tokens[3].isNumeric() && !slices.ContainsFunc(w.functions, isSlashFunction)
}

func wasRemoved(function, property string) bool {
	if strings.HasPrefix(property, "--") {
		return false // Sass 1 evaluates no call there either
	}
	switch strings.ReplaceAll(function, "_", "-") {
	case "darken", "lighten", "desaturate", "adjust-hue", "opacify", "fade-in", "transparentize", "fade-out",
		"red", "green", "blue", "hue", "saturation", "lightness":
		return true
	case "saturate":
		return !strings.HasSuffix(property, "filter")
	}
	return false
}

func isSlashFunction(name string) bool {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "-webkit-"), "-moz-") {
	case "calc", "calc-size", "min", "max", "clamp", "round", "mod", "rem", "abs", "sign", "pow", "sqrt", "hypot", "expression",
		"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color", "theme":
		return true
	}
	return false
}
