package updates

import (
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

// A declaration is an import statement.
type declaration struct {
	request  string
	bindings []binding
}

// A binding is an imported name, which is "*" for the namespace.
type binding struct{ name, local string }

// A call is a require() or import() with a literal request.
type call struct {
	function, request string
	start, end        int
}

// scanImports lists what a module imports, leaving out what is declared to be a type.
func scanImports(t *js.Tokens) (declarations []declaration, calls []call) {
	for i := range t.List {
		word := t.Text(i)
		if word != "import" && word != "require" || t.IsMember(i) {
			continue
		}
		request, isLiteral := t.StringValue(i + 2)
		switch {
		case t.Text(i+1) == "(":
			if isLiteral && t.List[i+1].Match <= i+4 && (t.Text(i+3) == ")" || t.Text(i+3) == ",") {
				calls = append(calls, call{word, request, t.List[i].Start, t.List[t.List[i+1].Match].End})
			}
		case word == "import":
			if d, ok := scanDeclaration(t, i+1); ok {
				declarations = append(declarations, d)
			}
		}
	}
	return declarations, calls
}

// scanDeclaration reads what follows the word import.
func scanDeclaration(t *js.Tokens, i int) (d declaration, ok bool) {
	if t.Text(i) == "type" && t.Text(i+1) != "," && (t.Text(i+1) != "from" || t.Text(i+2) == "from") {
		return d, false
	}
	for ; ; i = t.Next(i) {
		switch text := t.Text(i); {
		case t.Type(i) == syntax.StringToken:
			d.request, _ = t.StringValue(i)
			return d, true
		case text == "," || text == "from" && t.Type(i+1) == syntax.StringToken:
		case text == "*":
			i += 2
			d.bindings = append(d.bindings, binding{"*", t.Text(i)})
		case text == "{":
			for _, item := range t.Split(i) {
				name, isString := t.StringValue(item.From)
				if !isString {
					name = t.Text(item.From)
				}
				if item.Len()%2 == 1 { // otherwise it starts with "type"
					d.bindings = append(d.bindings, binding{name, t.Text(item.To - 1)})
				}
			}
		case syntax.IsIdentifier(t.Type(i)):
			d.bindings = append(d.bindings, binding{"default", text})
		default:
			return d, false
		}
	}
}

// harmless holds the words that start a top-level statement which only declares something,
// or that go on with one in a new line.
var harmless = strings.Fields(`import const let var function async class type interface enum declare abstract namespace
	@ ; console module from as satisfies extends implements in instanceof default`)

// isSelfContained reports whether a script can run a second time with no trace of the first:
// it exports nothing but the component, and its top level only declares things.
func isSelfContained(t *js.Tokens) bool {
	for i, last := 0, -1; i < len(t.List); i, last = t.Next(i), t.Next(i)-1 {
		word := t.Text(i)
		if word == "export" && !t.IsMember(i) {
			if !slices.Contains([]string{"default", "type", "interface", "declare"}, t.Text(i+1)) {
				return false
			}
			continue
		}
		endsStatement := t.Text(last) == "}" || t.List[i].NewlineBefore && t.EndsOperand(last)
		startsStatement := last < 0 || t.Text(last) == ";" || endsStatement && syntax.IsIdentifierName(t.Type(i))
		if startsStatement && !slices.Contains(harmless, word) && t.Type(i) != syntax.StringToken {
			return false
		}
	}
	return true
}

// scanGlobals returns those of the injected names, such as "$" or "process.cwd", that a module
// may use. A member of one that is defined is no such use.
func scanGlobals(t *js.Tokens, injected []string, define map[string]string) (used []string) {
	for i := range t.List {
		name := t.Text(i)
		if t.IsMember(i) || !slices.ContainsFunc(injected, func(global string) bool { return strings.HasPrefix(global, name) }) {
			continue
		}
		for at := i; ; at += 2 {
			longer := name + t.Text(at+1) + t.Text(at+2)
			if _, isDefined := define[longer]; slices.Contains(injected, name) && !isDefined && !slices.Contains(used, name) {
				used = append(used, name)
			}
			if name = longer; t.Text(at+1) != "." {
				break
			}
		}
	}
	return used
}

// exportedNames returns the names that a module exports as strings.
func exportedNames(code string) (names []string) {
	t, _ := js.Scan(code, 0) // we wrote it
	for i := range t.List {
		if name, ok := t.StringValue(i); ok && t.Text(i-1) == "as" {
			names = append(names, name)
		}
	}
	return names
}
