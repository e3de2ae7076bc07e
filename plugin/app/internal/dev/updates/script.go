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
	"github.com/esvue/esvue/plugin/internal/script"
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

	isModule bool // it has import or export statements
	// selfContained says that it can run a second time with no trace of the first:
	// it exports nothing but the component, and its top level only declares things.
	selfContained bool
	broken        bool
}

// A statement imports from a module, or exports from it.
type statement struct {
	request  string
	bindings []binding
}

// onlyRuns reports whether a statement imports a script for its effects alone.
func (s statement) onlyRuns() bool { return len(s.bindings) == 0 && !paths.IsStylesheet(s.request) }

// A binding is an imported name, which is "*" for the namespace. One that is only passed on has no local name.
type binding struct{ name, local string }

// A call is a require() or import() with a literal request.
type call struct {
	function, request string
	start, end        int
}

func (l *linker) summarize(input extension.Script) *summary {
	s := summaryOf(input.Code, input.Dialect, l.usedGlobals)
	if input.Dialect&js.TS != 0 && len(s.imports) > 0 || len(s.calls) > 0 {
		l.dropUnused(s, input)
	}
	return s
}

func summaryOf(text source.Text, dialect js.Dialect, globalsOf func(*script.Code) []string) *summary {
	c, err := script.Borrow(text, dialect)
	defer c.Release()
	s := &summary{code: text.Code, broken: err != nil, selfContained: true}
	if s.broken {
		return s
	}
	for _, st := range c.Statements(js.Range{To: len(c.List)}) {
		s.readStatement(c, &st)
	}
	s.readCalls(c.Tokens)
	s.globals = globalsOf(c)
	return s
}

func (s *summary) readStatement(c *script.Code, st *script.Statement) {
	s.isModule = s.isModule || st.Export >= 0 || st.Kind == script.ImportStatement
	first := c.Text(st.From)
	isHarmless := st.IsDefault || first == "console" || first == "module" || first == ";" || c.Type(st.From) == syntax.StringToken
	if st.ExportsValue() && !st.IsDefault || st.Kind == script.OtherStatement && !isHarmless {
		s.selfContained = false
	}
	if st.IsDefault {
		s.exports = append(s.exports, "default")
	} else if st.ExportsValue() {
		c.DeclaredNames(st, func(name int) { s.exports = append(s.exports, c.Text(name)) })
	}
	one := statement{request: st.Module}
	for _, specifier := range st.Specifiers {
		b := binding{specifier.Name, specifier.Alias}
		if st.Kind == script.ExportList {
			s.exports = append(s.exports, specifier.Alias)
			b.local = ""
		}
		if !specifier.TypeOnly {
			one.bindings = append(one.bindings, b)
		}
	}
	if st.Module != "" && !st.TypeOnly {
		s.imports = append(s.imports, one)
	}
}

func (s *summary) readCalls(t *js.Tokens) {
	for i := range t.List {
		word := t.Text(i)
		switch {
		case word != "import" && word != "require" || t.IsMember(i):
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
func (l *linker) dropUnused(s *summary, input extension.Script) {
	code := l.withContext(input, s, nil).Code
	result := api.Transform(code, api.TransformOptions{
		Loader: loaderOf(input), Define: l.definitionsFor(code), MinifySyntax: len(s.calls) > 0,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	kept := summaryOf(source.Text{Code: string(result.Code)}, 0, func(*script.Code) []string { return nil })
	s.broken = kept.broken || len(result.Errors) > 0
	s.calls = slices.DeleteFunc(s.calls, func(c call) bool {
		return !slices.ContainsFunc(kept.calls, func(other call) bool { return other.function == c.function && other.request == c.request })
	})
	if input.Dialect&js.TS != 0 {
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
		if one.onlyRuns() {
			requests = append(requests, one.request)
		}
	}
	return requests
}

// usedGlobals returns those of the injected names, such as "$" or "process.cwd", that a script
// uses. A member of one that is defined is no such use.
func (l *linker) usedGlobals(c *script.Code) (used []string) {
	if !slices.ContainsFunc(l.injected, func(name string) bool { return mayUse(c.Source, name) }) {
		return nil
	}
	for _, use := range c.Scopes().Uses {
		name := use.Name
		for at := use.Token; use.Scope == nil; at += 2 {
			longer := name + c.Text(at+1) + c.Text(at+2)
			_, isDefined := l.define[longer]
			if slices.Contains(l.injected, name) && !isDefined && !slices.Contains(used, name) {
				used = append(used, name)
			}
			if c.Text(at+1) != "." {
				break
			}
			name = longer
		}
	}
	return used
}

// mayUse is a cheap test for a dotted name. It is never false for code that uses the name.
func mayUse(code, name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !strings.Contains(code, part) })
}
