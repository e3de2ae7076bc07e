package dialect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// CheckSass2 returns an error where Sass 2 has copied a Sass 1 expression into its output.
// Sass 2 gives no warning for these, and browsers drop the declaration.
func CheckSass2(output source.Text) error {
	var errs source.Diagnostics
	var statement []token
	lexer := css.NewLexer(parse.NewInputString(output.Code))
	for at := 0; ; {
		kind, text := lexer.Next()
		switch kind {
		case css.ErrorToken:
			return errs.Err()
		case css.SemicolonToken, css.RightBraceToken:
			errs.Add(checkDeclaration(output, statement))
			statement = statement[:0]
		case css.LeftBraceToken:
			statement = statement[:0]
		case css.WhitespaceToken, css.CommentToken:
		default:
			statement = append(statement, token{kind, text, at})
		}
		at += len(text)
	}
}

type token struct {
	kind css.TokenType
	text []byte
	at   int
}

func (t token) isNumeric() bool {
	return t.kind == css.NumberToken || t.kind == css.DimensionToken || t.kind == css.PercentageToken
}

func checkDeclaration(output source.Text, tokens []token) error {
	if len(tokens) < 3 || tokens[0].kind != css.IdentToken || tokens[1].kind != css.ColonToken {
		return nil // custom properties too, in which Sass 1 evaluates nothing either
	}
	const pin = ", or go back to Sass 1: npm install -D sass-embedded@1"
	property := string(tokens[0].text)
	var functions []string
	for i := 2; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.kind == css.FunctionToken || t.kind == css.LeftParenthesisToken:
			name := string(bytes.TrimSuffix(t.text, []byte("(")))
			if wasRemoved(name, property) {
				return output.Errorf(t.at, t.at+len(name), "Sass 2 has no %s() and left the call in the CSS", name).
					WithHint("Use the sass:color module" + pin)
			}
			functions = append(functions, name)
		case t.kind == css.RightParenthesisToken && len(functions) > 0:
			functions = functions[:len(functions)-1]
		case string(t.text) == "/" && i+1 < len(tokens) && tokens[i-1].isNumeric() && tokens[i+1].isNumeric():
			if !takesSlash(property, tokens[i+1]) && !slices.ContainsFunc(functions, isSlashFunction) {
				return output.Errorf(t.at, t.at+1, `Sass 2 does not divide with "/" and left "%s / %s" in the CSS`, tokens[i-1].text, tokens[i+1].text).
					WithHint("Use math.div()" + pin)
			}
		}
	}
	return nil
}

func wasRemoved(function, property string) bool {
	switch strings.ReplaceAll(function, "_", "-") {
	case "darken", "lighten", "desaturate", "adjust-hue", "opacify", "fade-in", "transparentize", "fade-out",
		"red", "green", "blue", "hue", "saturation", "lightness":
		return true
	case "saturate":
		return !strings.HasSuffix(property, "filter")
	}
	return false
}

// takesSlash reports whether CSS lets a property have a slash before the number.
func takesSlash(property string, number token) bool {
	has := func(part string) bool { return strings.Contains(property, part) }
	if has("radius") || property == "background" || strings.HasSuffix(property, "mask") {
		return number.kind != css.NumberToken || string(number.text) == "0"
	}
	return property == "font" || property == "offset" || slices.ContainsFunc([]string{"grid", "aspect-ratio", "-image", "mask-border"}, has) && !has("gap")
}

func isSlashFunction(name string) bool {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "-webkit-"), "-moz-") {
	case "calc", "calc-size", "min", "max", "clamp", "round", "mod", "rem", "abs", "sign", "pow", "sqrt", "hypot", "var", "expression",
		"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color", "inset", "rect", "xywh", "theme":
		return true
	}
	return false
}
