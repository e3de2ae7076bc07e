package updates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A summary is how a script deals with other modules.
type summary struct {
	code    string
	imports []statement // with the bindings that are values
	calls   []call
	globals []string // the injected names that it uses
	exports []string

	hotUses []source.Edit // the place of each import.meta.hot
	accepts []string      // the requests whose updates it accepts; "" is the script itself

	isModule      bool // it has import or export statements
	selfContained bool
	broken        bool
}

// A statement imports from a module, or exports from it.
type statement struct {
	request  string
	bindings []binding
}

// A binding is an imported name, which is "*" for the namespace. One that is only passed on has no local name.
type binding struct{ name, local string }

// A call is a require() or import() with a literal request.
type call struct {
	function, request string
	start, end        int
}

func (l *linker) summarize(script extension.Script) *summary {
	s := &summary{code: script.Code.Code}
	js.PeekModule(s.code, script.Dialect, func(t *js.Tokens, err error) {
		s.broken = err != nil
		if !s.broken {
			s.read(t)
			s.selfContained = isSelfContained(t)
			s.globals = usedGlobals(t, l.injected, l.define)
		}
	})
	if script.Dialect&js.TS != 0 && len(s.imports) > 0 || len(s.calls) > 0 {
		l.dropUnused(s, script)
	}
	return s
}

func (s *summary) read(t *js.Tokens) {
	for found := range t.Imports() {
		s.isModule = true
		one := statement{request: found.Module}
		for _, specifier := range found.Specifiers {
			b := binding{specifier.Name, specifier.Alias}
			if found.IsExport {
				s.exports = append(s.exports, specifier.Alias)
				b.local = ""
			}
			if !specifier.TypeOnly {
				one.bindings = append(one.bindings, b)
			}
		}
		if found.ModuleToken >= 0 && !found.TypeOnly {
			s.imports = append(s.imports, one)
		}
	}
	for i := range t.List {
		word := t.Text(i)
		switch {
		case word != "export" && word != "import" && word != "require" || t.IsMember(i):
		case word == "export":
			s.isModule = true
			s.exports = append(s.exports, declaredName(t, i+1))
		case t.Text(i+1) == "(":
			request, isLiteral := t.StringValue(i + 2)
			if closing := t.List[i+1].Match; isLiteral && closing <= i+4 && (closing == i+3 || t.Text(i+3) == ",") {
				s.calls = append(s.calls, call{word, request, t.List[i].Start, t.List[closing].End})
			}
		case word == "import" && t.Text(i+2) == "meta" && t.Text(i+4) == "hot" && t.IsMember(i+2) && t.IsMember(i+4):
			s.hotUses = append(s.hotUses, source.Edit{Start: t.List[i].Start, End: t.List[i+4].End})
			s.accepts = append(s.accepts, acceptedRequests(t, t.Skip(i+5, syntax.NotToken)+1)...)
		}
	}
}

// declaredName returns the first name that the declaration at token i exports.
func declaredName(t *js.Tokens, i int) string {
	for slices.Contains([]string{"async", "function", "*", "abstract", "class", "const", "let", "var", "enum"}, t.Text(i)) {
		i++
	}
	return t.Text(i)
}

// acceptedRequests reads the first argument of the call at token i, if that is one of accept.
func acceptedRequests(t *js.Tokens, i int) (requests []string) {
	if t.Text(i) != "accept" || t.Text(i+1) != "(" {
		return nil
	}
	if t.Text(i+2) != "[" {
		request, _ := t.StringValue(i + 2) // anything else is a callback for the module itself
		return []string{request}
	}
	for item := range t.Items(i + 2) {
		if request, ok := t.StringValue(item.From); ok {
			requests = append(requests, request)
		}
	}
	return requests
}

// dropUnused drops the imports that esbuild will: types, and calls in dead branches.
// To register one would bring a module into the bundle that does not belong there.
func (l *linker) dropUnused(s *summary, script extension.Script) {
	code := l.withContext(script, s, nil).Code
	result := api.Transform(code, api.TransformOptions{
		Loader: loaderOf(script), Define: l.definitionsFor(code), MinifySyntax: len(s.calls) > 0,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	var kept summary
	js.PeekModule(string(result.Code), 0, func(t *js.Tokens, err error) {
		s.broken = err != nil || len(result.Errors) > 0
		if !s.broken {
			kept.read(t)
		}
	})
	s.calls = slices.DeleteFunc(s.calls, func(c call) bool {
		return !slices.ContainsFunc(kept.calls, func(other call) bool { return other.function == c.function && other.request == c.request })
	})
	if script.Dialect&js.TS != 0 {
		s.imports = kept.imports
	}
}

// signature differs between scripts that import or export different things.
func (s *summary) signature() string {
	requests := make([]string, len(s.calls))
	for i, c := range s.calls {
		requests[i] = c.function + c.request
	}
	slices.Sort(requests)
	return fmt.Sprint(s.otherImports(), slices.Compact(requests), s.globals, s.exports, s.broken)
}

// otherImports leaves out Vue and the runtime, all of whose exports a page has.
func (s *summary) otherImports() []statement {
	return slices.DeleteFunc(slices.Clone(s.imports), func(one statement) bool { return one.request == component.RuntimeImport || one.request == "vue" })
}

// effects lists the scripts that a module imports only to run them.
func (s *summary) effects() (requests []string) {
	for _, one := range s.imports {
		if len(one.bindings) == 0 && !paths.IsStylesheet(one.request) {
			requests = append(requests, one.request)
		}
	}
	return requests
}

// harmless holds the words that start a top-level statement which only declares something,
// or that go on with one in a new line.
var harmless = strings.Fields(`import const let var function async class type interface enum declare abstract namespace
	@ ; console module from as satisfies extends implements in instanceof default`)

// isSelfContained reports whether a script can run a second time with no trace of the first:
// it exports nothing but the component, and its top level only declares things.
func isSelfContained(t *js.Tokens) bool {
	for i := 0; i < len(t.List); i = t.Next(i) {
		word, last := t.Text(i), i-1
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

// usedGlobals returns those of the injected names, such as "$" or "process.cwd", that a module
// may use. A member of one that is defined is no such use.
func usedGlobals(t *js.Tokens, injected []string, define map[string]string) (used []string) {
	for i := range t.List {
		name := t.Text(i)
		if t.IsMember(i) || !slices.ContainsFunc(injected, func(global string) bool { return strings.HasPrefix(global, name) }) {
			continue
		}
		for at := i; ; at += 2 {
			longer := name + t.Text(at+1) + t.Text(at+2)
			_, isDefined := define[longer]
			if slices.Contains(injected, name) && !isDefined && !slices.Contains(used, name) {
				used = append(used, name)
			}
			if t.Text(at+1) != "." {
				break
			}
			name = longer
		}
	}
	return used
}

// injectedNames returns the names that the module of the build's globals exports.
func injectedNames(code string) (names []string) {
	t, _ := js.Scan(code, 0) // we wrote it
	for found := range t.Imports() {
		for _, specifier := range found.Specifiers {
			if found.IsExport {
				names = append(names, specifier.Alias)
			}
		}
	}
	return names
}
