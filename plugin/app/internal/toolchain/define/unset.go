package define

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// emptyObject takes the place of an object whose content does not matter. Unlike "({})",
// it cannot be taken for the arguments of a call on the line before.
const emptyObject = "Object()"

// HideUnset rewrites each use of process.env or import.meta.env that needs none of their values: a read of a key
// that is not among the defined names, a write to one, and a test of whether the object exists. Left to esbuild,
// each would bring the whole object into the bundle, and a branch that the key rules out would stay.
func HideUnset(text source.Text, dialect js.Dialect, defined map[string]string) source.Text {
	if !mayUseWhole(text.Code, defined) {
		return text
	}
	code, err := script.Scan(text, dialect)
	if err != nil {
		return text // esbuild describes syntax errors better
	}
	var edits []source.Edit
	var scopes *script.Scopes
	for i := range code.List {
		object, end := envAt(code, i)
		if defined[object] == "" {
			continue
		}
		use, replacement := rewrite(code, js.Range{From: i, To: end}, func(key string) bool { return defined[object+"."+key] != "" })
		if replacement == "" {
			continue
		}
		if scopes == nil {
			scopes = code.Scopes()
		}
		if scopes.LookUp(code.Text(i), i) == nil {
			edits = append(edits, code.Replace(use, replacement))
		}
	}
	return text.Edit(edits)
}

// mayUseWhole dismisses, without scanning it, a module that at most reads keys which are defined.
func mayUseWhole(code string, defined map[string]string) bool {
	for from := 0; ; {
		at := strings.Index(code[from:], "env")
		if at < 0 {
			return false
		}
		before := strings.TrimRight(code[:from+at], ".? \t\r\n")
		from += at + len("env")
		object := "process.env"
		if strings.HasSuffix(before, "meta") {
			object = "import.meta.env"
		} else if !strings.HasSuffix(before, "process") {
			continue
		}
		key, isMember := strings.CutPrefix(code[from:], ".")
		end := strings.IndexFunc(key, func(c rune) bool { return c < 0x80 && c != '$' && !IsKey(string(c)) })
		if defined[object] != "" && (!isMember || end < 0 || defined[object+"."+key[:end]] == "") {
			return true
		}
	}
}

// IsKey reports whether a variable's name can follow a dot in the name of a definition.
func IsKey(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(c rune) bool {
		return c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	})
}

// envAt returns the object that starts at token i, if any, and the index after it.
func envAt(code *script.Code, i int) (object string, end int) {
	if first := code.Text(i); first != "process" && first != "import" || code.IsMember(i) {
		return "", 0
	}
	object = code.Text(i)
	end = i + 1
	for object == "process" || object == "import" || object == "import.meta" {
		key, next := keyAt(code, end)
		object += "." + key
		end = next
	}
	if !strings.HasSuffix(object, ".env") {
		return "", 0
	}
	return object, end
}

// keyAt reads .key, ?.key or ["key"] at token i. The key is empty if there is none.
func keyAt(code *script.Code, i int) (key string, end int) {
	at := i
	if code.Text(i) == "." || code.Text(i) == "?." {
		at++
	}
	if value, ok := code.StringValue(at + 1); ok && code.Text(at) == "[" && code.Text(at+2) == "]" {
		return value, at + 3
	}
	if at > i && code.Text(at) != "[" && code.Text(at) != "(" {
		return code.Text(at), at + 1
	}
	return "", i
}

// rewrite returns the tokens to replace around an object, and their replacement, which is empty if the use must stay.
func rewrite(code *script.Code, object js.Range, isDefined func(key string) bool) (js.Range, string) {
	key, end := keyAt(code, object.To)
	previous := code.Text(object.From - 1)
	next := code.Text(end)
	switch {
	case key == "":
		asked, isString := code.StringValue(object.From - 2)
		isTested := previous == "!" || previous == "typeof" || previous == "(" && code.IsCondition(object.From-1) && next == ")"
		if isTested && next != "[" && next != "?." && next != "!" || slices.Contains([]string{"&&", "?", "==", "===", "!=", "!=="}, next) && previous != "in" ||
			previous == "in" && isString && IsKey(asked) && !isDefined(asked) {
			return object, emptyObject
		}
	case isDefined(key) || !IsKey(key) || key == "hasOwnProperty" || key == "toString":
	case isWrite(previous, next):
		return object, emptyObject
	default:
		return js.Range{From: object.From, To: end}, "undefined"
	}
	return object, ""
}

func isWrite(previous, next string) bool {
	comparisons := []string{"==", "===", "!=", "!==", "<=", ">="}
	return previous == "delete" || previous == "++" || previous == "--" || next == "++" || next == "--" ||
		strings.HasSuffix(next, "=") && !slices.Contains(comparisons, next)
}
