package dialect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

const backToSass1 = ", or go back to Sass 1: npm install -D sass-embedded@1"

// CheckSass2 returns an error where Sass 2 has copied a Sass 1 expression into its output.
// Sass 2 gives no warning for these, and browsers drop the declaration or misread it.
// sources returns the code of all that was compiled.
func CheckSass2(output source.Text, sources func() []string) error {
	c := sass2Check{sources: sources}
	for s := range style.Statements(output.Code) {
		if s.Property != "" || s.AtRule == "@media" || s.AtRule == "@container" {
			c.statement(output, s)
		}
	}
	return c.errors.Err()
}

type sass2Check struct {
	sources  func() []string
	divisors map[string]bool // read from sources when they are first needed
	errors   source.Diagnostics
}

func (c *sass2Check) statement(output source.Text, s style.Statement) {
	code := output.Code[s.Start:s.End]
	for calls := newCallReader(code); calls.next(); {
		at := s.Start + calls.Start
		switch {
		case calls.Code() == "(" && wasRemoved(calls.innermost(), s.Property):
			name := calls.innermost()
			c.errors.Add(output.Errorf(at-len(name), at, "Sass 2 has no %s() and left the call in the CSS", name).
				WithHint("Use the sass:color module" + backToSass1))
			return
		case calls.atSlash():
			left, right := numberBefore(code[:calls.Start]), numberAfter(code[calls.End:])
			if left != "" && right != "" && c.isDivision(calls, s.Property, left, right) {
				c.errors.Add(output.Errorf(at, at+1, `Sass 2 does not divide with "/" and left "%s / %s" in the CSS`, left, right).
					WithHint("Use math.div() to divide, and #{$a}/2 for a slash" + backToSass1))
				return
			}
		}
	}
}

// isDivision reports whether a slash between two numbers was meant to divide. property is "" in a query.
func (c *sass2Check) isDivision(calls *callReader, property, left, right string) bool {
	has := func(part string) bool { return strings.Contains(property, part) }
	isRatio := isUnitless(left) && isUnitless(right)
	switch {
	case property == "font" || strings.HasPrefix(property, "--") || calls.isIn("var") || has("-image") && has("border") || has("mask-border"):
	case property == "" || property == "aspect-ratio":
		if !isRatio {
			return true
		}
	case has("grid") && !has("gap") && !has("auto") && !has("template-"):
		return !isUnitless(left) && isUnitless(right) && right != "0" // "$start / 3" is too common to doubt
	case has("radius") || calls.isIn("inset", "rect", "xywh") || property == "background" || strings.HasSuffix(property, "mask") || property == "offset":
		return isUnitless(right) && right != "0"
	default:
		return true
	}
	// CSS allows this slash, so only the source can tell.
	if c.divisors == nil {
		c.divisors = divisorsOfVariables(c.sources())
	}
	return c.divisors[right]
}

// divisorsOfVariables returns each whole number above 1 that follows a variable and a slash, as in $a/2.
// A fraction is left out, as $size/1.5 is how Sass 2 writes a line height.
func divisorsOfVariables(sources []string) map[string]bool {
	divisors := map[string]bool{}
	for _, code := range sources {
		for calls := newCallReader(code); calls.next(); {
			if !calls.atSlash() || !strings.HasSuffix(code[:calls.previous.Start], "$") {
				continue
			}
			if n, err := strconv.Atoi(numberAfter(code[calls.End:])); err == nil && n > 1 {
				divisors[strconv.Itoa(n)] = true
			}
		}
	}
	return divisors
}

// A callReader is a style.Reader that knows which functions it is in.
type callReader struct {
	*style.Reader
	code      string
	previous  style.Piece
	functions []string // "" for a plain parenthesis
}

func newCallReader(code string) *callReader {
	return &callReader{Reader: style.NewReader(code, "scss"), code: code}
}

func (r *callReader) next() bool {
	r.previous = r.Piece
	if !r.Next() {
		return false
	}
	switch {
	case r.Code() == "(" && r.previous.Kind == style.Word && r.previous.End == r.Start:
		r.functions = append(r.functions, r.code[r.previous.Start:r.previous.End])
	case r.Code() == "(":
		r.functions = append(r.functions, "")
	case r.Code() == ")" && len(r.functions) > 0:
		r.functions = r.functions[:len(r.functions)-1]
	}
	return true
}

func (r *callReader) innermost() string { return r.functions[len(r.functions)-1] }

func (r *callReader) isIn(names ...string) bool {
	return slices.ContainsFunc(r.functions, func(name string) bool { return slices.Contains(names, name) })
}

// atSlash reports whether the piece is a slash that no function gives a meaning.
func (r *callReader) atSlash() bool {
	return r.Code() == "/" && !r.Literal && !slices.ContainsFunc(r.functions, isSlashFunction)
}

const numberBytes = "0123456789.-%abcdefghijklmnopqrstuvwxyz"

// numberBefore returns the number, with its unit, that code ends with, or "".
func numberBefore(code string) string {
	code = strings.TrimRight(code, " ")
	return ifNumber(code[len(strings.TrimRight(code, numberBytes)):])
}

// numberAfter returns the number, with its unit, that code starts with, or "".
func numberAfter(code string) string {
	code = strings.TrimLeft(code, " ")
	return ifNumber(code[:len(code)-len(strings.TrimLeft(code, numberBytes))])
}

func ifNumber(word string) string {
	if digits := strings.TrimLeft(word, "-."); digits != "" && digits[0] >= '0' && digits[0] <= '9' {
		return word
	}
	return ""
}

func isUnitless(number string) bool {
	return number[len(number)-1] >= '0' && number[len(number)-1] <= '9'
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
