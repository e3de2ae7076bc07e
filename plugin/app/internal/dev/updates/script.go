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
	takes   []take
	exports []string

	hotUses []source.Edit // the place of each import.meta.hot
	accepts []string      // the requests whose updates it accepts; "" is the script itself

	isModule bool // it has import or export statements
	hasCode  bool // it has more than import statements
	// selfContained says that it can run a second time with no trace of the first:
	// it exports nothing but the component, and its top level only declares things.
	selfContained bool
	broken        bool
}

// A take is one thing that a script takes from outside.
type take struct {
	request string // empty for an injected global
	member  string // the name of the export or the global, or one of the constants below
	// value is the script's own expression for it. It is empty if the script only runs the module or passes the export on.
	value string
	at    js.Range // the tokens of a call or a global; empty for a statement
}

// The members that are not names.
const (
	onlyRun   = ""
	namespace = "*"
	required  = "require()"
	lazy      = "import()"
)

func (t take) isCall() bool { return t.member == required || t.member == lazy }

// isBuiltIn reports whether every page has all the exports of the module.
func (t take) isBuiltIn() bool { return t.request == component.RuntimeImport || t.request == "vue" }

func (t take) isStylesheet() bool { return t.member == onlyRun && paths.IsStylesheet(t.request) }

// index returns a function that reports whether the script takes the same member of the same request.
func (s *summary) index() func(take) bool {
	taken := map[[2]string]bool{}
	for _, one := range s.takes {
		taken[[2]string{one.request, one.member}] = true
	}
	return func(one take) bool { return taken[[2]string{one.request, one.member}] }
}

// summarize reads a script as the build will: without the calls in branches that its definitions rule out.
// To register one would bring a module into the bundle that does not belong there.
func (l *linker) summarize(input extension.Script) *summary {
	s := l.summarizeText(input.Code, input.Dialect)
	if !slices.ContainsFunc(s.takes, take.isCall) {
		return s
	}
	code := input.Code.Edit(l.hotEdits(input, s)).Code
	result := api.Transform(code, api.TransformOptions{
		Loader: loaderOf(input), Define: l.definitionsFor(code), MinifySyntax: true,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	isKept := l.summarizeText(source.Text{Code: string(result.Code)}, 0).index()
	s.broken = len(result.Errors) > 0
	s.takes = slices.DeleteFunc(s.takes, func(one take) bool { return one.isCall() && !isKept(one) })
	return s
}

func (l *linker) summarizeText(text source.Text, dialect js.Dialect) *summary {
	c, err := script.Borrow(text, dialect)
	defer c.Release()
	if err != nil {
		return &summary{code: text.Code, broken: true}
	}
	return l.summarizeCode(c)
}

func (l *linker) summarizeCode(c *script.Code) *summary {
	s := &summary{code: c.Source, selfContained: true}
	statements := c.Statements(js.Range{To: len(c.List)})
	for i := range statements {
		s.readStatement(c, &statements[i])
	}
	if c.IsTS {
		s.dropTypes(c, statements)
	}
	s.readCalls(c.Tokens)
	s.takes = append(s.takes, l.usedGlobals(c)...)
	return s
}

func (s *summary) readStatement(c *script.Code, st *script.Statement) {
	s.isModule = s.isModule || st.Export >= 0 || st.Kind == script.ImportStatement
	s.hasCode = s.hasCode || st.Kind != script.ImportStatement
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
	if st.TypeOnly {
		return
	}
	isTypeList := c.IsTS && c.Text(st.From+1) == "{" // TypeScript drops import {} from "a"
	if st.Module != "" && len(st.Specifiers) == 0 && !isTypeList {
		s.takes = append(s.takes, take{request: st.Module})
	}
	for _, specifier := range st.Specifiers {
		one := take{request: st.Module, member: specifier.Name, value: specifier.Alias}
		if st.Kind == script.ExportList {
			s.exports = append(s.exports, specifier.Alias)
			one.value = ""
		}
		if st.Module != "" && !specifier.TypeOnly {
			s.takes = append(s.takes, one)
		}
	}
}

// dropTypes drops the imported names that no expression uses, as esbuild does in TypeScript.
// One that is only exported again may be a type or a value, so it counts as passed on.
func (s *summary) dropTypes(c *script.Code, statements []script.Statement) {
	if len(s.takes) == 0 {
		return
	}
	isUsed, isExported := map[string]bool{}, map[string]bool{}
	scopes := c.Scopes()
	for _, st := range statements {
		uses := isUsed
		if st.Kind == script.ExportList {
			uses = isExported
		}
		for _, use := range scopes.UsesIn(st.Range) {
			uses[use.Name] = uses[use.Name] || use.Scope == scopes.Root
		}
	}
	var kept []take
	for _, one := range s.takes {
		if one.value == "" || isUsed[one.value] {
			kept = append(kept, one)
		} else if isExported[one.value] {
			kept = append(kept, take{request: one.request, member: one.member})
		}
	}
	s.takes = kept
}

func (s *summary) readCalls(t *js.Tokens) {
	for i := range t.List {
		word := t.Text(i)
		switch {
		case word != "import" && word != "require" || t.IsMember(i):
		case t.Text(i+1) == "(":
			request, isLiteral := t.StringValue(i + 2)
			if closing := t.List[i+1].Match; isLiteral && closing <= i+4 && (closing == i+3 || t.Text(i+3) == ",") {
				call := t.Source[t.List[i].Start:t.List[closing].End]
				s.takes = append(s.takes, take{request, word + "()", call, js.Range{From: i, To: closing + 1}})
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

// signature differs between scripts that import or export different things.
func (s *summary) signature() string {
	var statements, others []string
	for _, one := range s.takes {
		if one.at.Len() > 0 {
			others = append(others, one.request+"#"+one.member)
		} else if !one.isBuiltIn() {
			statements = append(statements, one.request+"#"+one.member) // their order is that of the modules' effects
		}
	}
	slices.Sort(others)
	return fmt.Sprint(statements, slices.Compact(others), s.exports, s.broken)
}

// usedGlobals returns a script's uses of the injected names, such as "$" or "process.cwd".
// A member of one that is defined is no such use.
func (l *linker) usedGlobals(c *script.Code) (used []take) {
	if !slices.ContainsFunc(l.injected, func(name string) bool { return mayUse(c.Source, name) }) {
		return nil
	}
	for _, use := range c.Scopes().Uses {
		name := use.Name
		for at := use.Token; use.Scope == nil; at += 2 {
			longer := name + c.Text(at+1) + c.Text(at+2)
			if _, isDefined := l.define[longer]; slices.Contains(l.injected, name) && !isDefined {
				used = append(used, take{member: name, value: name, at: js.Range{From: use.Token, To: at + 1}})
				break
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
