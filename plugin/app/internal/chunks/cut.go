package chunks

import (
	"cmp"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"sync"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
	"github.com/esvue/esvue/plugin/internal/callback"
)

// A module is one input's part of the script that esbuild has linked. It declares the input's
// top-level variables and, last, the function that runs it, which we call its wrapper:
//
//	function helper() {...}
//	var value, init_a = __esm(() => { init_b(); value = ... })
//	var require_c = __commonJS((exports, module) => {...})
//
// The helpers, such as __esm, are a module with no name and no wrapper.
type module struct {
	name   string
	code   string
	offset int // of code in the script
	*variables.Script

	key     string // a short name that depends on nothing but name
	wrapper int    // the index of the use that declares it
	strict  bool
	async   bool // it, or something that it imports, awaits at its top level
	inert   bool // running it does nothing; until findInert, it does nothing but make calls

	skips map[*module]bool // the imports that it need not run

	// Set by resolve.
	owners []*binding      // for each variable, the top-level one that it is, or nil
	edits  []edit          // in the order of the code
	kept   []variables.Use // the uses outside the edits
	counts []int32         // how many of those each variable has
	needs  []*module       // those whose variables it uses, apart from the helpers
	lazy   []lazyImport

	// Set by the plan.
	inEntries big.Int // a bit for each entry that needs it at once
	class     int     // the same for modules that the same roots need
	visit     int
	scope     *scope
}

// A binding is a top-level variable of the script.
type binding struct {
	module  *module
	changes bool
	// key is its name between scopes, or "" if only its own uses it.
	key string
}

// unexpected returns the error for output that is not as this package knows it.
func unexpected(format string, args ...any) error {
	return fmt.Errorf("esvue cannot read the output of this version of esbuild, so use the one in esvue's go.mod: "+format, args...)
}

// cut returns the helpers and the modules of a script, sorted by name. The root's own code is dropped.
// It works from the end, as the metafile does not give the size of the helpers.
func cut(script string, shares members[share], inFunction, minified bool) (helpers *module, modules []*module, err error) {
	start, end := 0, len(script)
	if inFunction {
		start = strings.IndexByte(script, '{') + 1 // only a directive can come before the function
		end = len(strings.TrimSuffix(script, "})();\n"))
	} else if minified {
		end = len(strings.TrimSuffix(script, "\n"))
	}
	for _, s := range slices.Backward(shares) {
		size := s.value.BytesInOutput
		if size == 0 {
			continue
		}
		if end-size < start {
			return nil, nil, unexpected("there is no room for %s", s.name)
		}
		if s.name != rootFile {
			modules = append(modules, &module{name: s.name, code: script[end-size : end], offset: end - size})
		}
		end -= size
		if minified {
			continue
		}
		// A comment with the name comes first, after a blank line.
		line := strings.LastIndexByte(script[:max(end-1, 0)], '\n') + 1
		if !strings.HasPrefix(strings.TrimLeft(script[line:end], " "), "// ") {
			return nil, nil, unexpected("no comment comes before %s", s.name)
		}
		end = max(line-1, start)
	}
	slices.SortFunc(modules, func(a, b *module) int { return strings.Compare(a.name, b.name) })
	return &module{code: script[start:end], offset: start, strict: true}, modules, nil
}

// read lists the module's variables and finds its wrapper.
func (m *module) read() (err error) {
	m.Script, err = variables.Read(m.code)
	if err != nil {
		return unexpected("in %s: %w", cmp.Or(m.name, "its helpers"), err)
	}
	if m.name == "" {
		return nil
	}
	m.wrapper = m.LastTopLevel
	if m.wrapper < 0 || m.wrapper+1 >= len(m.Uses) || m.between(m.wrapper, m.wrapper+1) != "=" {
		return unexpected("%s is not wrapped in a function", m.name)
	}
	_, isArrow := skip(m.after(m.wrapper+1), "(", "async", "(")
	_, isMethod := skip(m.after(m.wrapper+1), "(", "{", "async", `"`)
	m.async = isArrow || isMethod
	m.inert = !m.async && len(m.Notices) == 0 && m.onlyCalls()
	return nil
}

// onlyCalls reports whether the wrapper holds nothing but statements such as "name();".
func (m *module) onlyCalls() bool {
	calls := m.Uses[m.wrapper+2:]
	for _, use := range calls {
		if !strings.HasPrefix(m.code[m.End(use):], "()") {
			return false
		}
	}
	b := scanBody(m.code[m.Uses[m.wrapper].Start:])
	for i := b.From; i < b.To; i += len("f();") {
		if !b.IsName(i) || b.Text(i+1) != "(" || b.Text(i+3) != ";" && i+3 != b.To {
			return false
		}
	}
	return true
}

// after returns the code that follows a use.
func (m *module) after(use int) string { return m.code[m.End(m.Uses[use]):] }

// between returns the code between two uses, without white space.
func (m *module) between(first, second int) string {
	return strings.Join(strings.Fields(m.code[m.End(m.Uses[first]):m.Uses[second].Start]), "")
}

// skip returns what follows some tokens at the start of code, and whether they are there.
func skip(code string, tokens ...string) (rest string, ok bool) {
	for _, token := range tokens {
		code, ok = strings.CutPrefix(strings.TrimLeft(code, " \n"), token)
		if !ok {
			return "", false
		}
	}
	return code, true
}

// A body is the statements of a module's wrapper.
type body struct {
	*js.Tokens
	js.Range     // after the directives
	open     int // the brace
	strict   bool
}

// scanBody scans code that ends with a wrapper again, so it is for the few modules that need it.
func scanBody(code string) body {
	t, _ := js.Scan(code, 0) // it has been read once
	last := len(t.List) - 1
	for last > 0 && t.Text(last) != "}" {
		last--
	}
	// Unless names are minified, the wrapper is a method: ({ "a.js"() {...} }).
	if open := t.List[last].Match; t.Text(open-1) == "(" {
		last--
	}
	b := body{Tokens: t, Range: t.Inside(t.List[last].Match), open: t.List[last].Match}
	for b.From < b.To && t.Type(b.From) == syntax.StringToken && (b.From+1 == b.To || t.Text(b.From+1) == ";") {
		b.strict = b.strict || t.Text(b.From) == `"use strict"`
		b.From = min(b.From+2, b.To)
	}
	return b
}

// inParallel calls work for each item, and returns the error of the first one that has any.
func inParallel[T any](items []T, work func(T) error) error {
	errs := make([]error, len(items))
	next := make(chan int, len(items))
	for i := range items {
		next <- i
	}
	close(next)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range next {
				_, errs[i] = callback.Guard(func(item T) (struct{}, error) { return struct{}{}, work(item) })(items[i])
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}
