package imports

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/script"
)

const (
	unknownRequest  = "the build cannot tell which files this require may load"
	fixedFolderHint = "Start the request with a fixed folder, as in require(`./icons/${name}.svg`)."
)

// firstArgument returns the first argument of the call whose callee is token i. It is empty if there is none.
func (t tokens) firstArgument(i int) js.Range {
	for argument := range t.Items(i + 1) {
		return argument
	}
	return js.Range{}
}

// requireCall handles require(request) at token i.
func (r *rewriter) requireCall(i int) int {
	argument := r.firstArgument(i)
	if argument.Len() == 0 || r.isPlainString(argument) || !r.isGlobal(i) {
		return i
	}
	last, served := r.serve(i, argument, loading{mode: "sync"})
	if !served && r.Browser && r.wouldCrash(i) {
		r.refuse(through(i, r.List[i+1].Match), unknownRequest, fixedFolderHint)
	}
	return last
}

// renamedRequire handles a call, at token i, of another name for require. Packages also rename it
// to hide Node's modules from the bundler, so only their own files are taken in.
func (r *rewriter) renamedRequire(i int) int {
	argument := r.firstArgument(i)
	request := r.pattern(argument, 0)
	if !paths.IsRelative(request[0]) {
		return i
	}
	if !request.isFixed() {
		i, _ = r.serve(i, argument, loading{mode: "sync"})
	} else if r.isModule(request[0]) {
		r.replace(script.At(i), "require")
	}
	return i
}

// importCall handles import(request) at token i. The browser loads what the bundle cannot serve, such as URLs.
func (r *rewriter) importCall(i int) int {
	argument := r.firstArgument(i)
	if argument.Len() == 0 {
		return i
	}
	how := r.magicComments(i+1, "lazy")
	if how.ignored && (how.byWebpack || !r.isPlainString(argument)) {
		r.wrap(argument, "(url=>url)(", ")") // or esbuild would bundle it
		return i
	}
	if r.isPlainString(argument) && how.mode != "eager" {
		return i
	}
	last, _ := r.serve(i, argument, how)
	return last
}

func (t tokens) isPlainString(r js.Range) bool {
	_, ok := t.StringValue(r.From)
	return ok && r.Len() == 1
}

// serve rewrites the call at token i so that the bundle can answer its request, and reports whether it could.
// It returns the last token that it has replaced.
func (r *rewriter) serve(i int, argument js.Range, how loading) (last int, served bool) {
	choices := r.choices(argument, 0)
	if len(choices) == 1 && choices[0].isFixed() {
		if how.mode == "eager" {
			last = r.List[i+1].Match
			r.replace(through(i, last), r.load(entry{request: choices[0][0]}, 0, how))
			return last, true
		}
		r.replace(argument, source.Quote(choices[0][0]))
		return argument.To - 1, true
	}
	isComputed := slices.ContainsFunc(choices, func(p pattern) bool { return !p.isFixed() })
	if !isComputed && how.chunk == "" && r.isPlainChoice(argument) {
		return i, true
	}
	var entries []entry
	for _, choice := range choices {
		found, ok := r.requestsFor(choice, argument, how)
		if !ok {
			return i, false
		}
		entries = append(entries, found...)
	}
	r.replace(script.At(i), r.context(entries, how))
	return i, true
}

// isPlainChoice reports whether an expression ends as `? "a" : "b"` does, which esbuild bundles by itself.
func (t tokens) isPlainChoice(r js.Range) bool {
	return t.isPlainString(script.At(r.To-1)) && t.Text(r.To-2) == ":" && t.isPlainString(script.At(r.To-3)) && t.Text(r.To-4) == "?"
}

// requestsFor lists the requests that fit a pattern, each as the code will spell it.
// It reports false for a pattern that starts with no folder of the project or of a package.
func (r *rewriter) requestsFor(request pattern, at js.Range, how loading) ([]entry, bool) {
	if request.isFixed() {
		return []entry{{request[0], request[0]}}, true
	}
	request, query := request.cutQuery()
	if len(query) > 1 || strings.HasPrefix(request[0], "/") {
		return nil, false
	}
	if request[0] == "" && request.ending() != "" && r.Rules.OpenRequests && !r.inPackage {
		request = append(pattern{"./"}, request[1:]...)
	}
	listed, ok := r.listFor(request, at, r.Rules.DeepRequests)
	namesType := strings.Contains(request.ending(), ".") || query != nil
	isStray := r.strays(listed.names, how)
	suffix := strings.Join(query, "")
	var entries []entry
	for key, name := range r.spellings(listed.names) {
		file := filepath.Join(listed.dir, name)
		if listed.fits(key) && (namesType || !isStray(name)) && how.admits(file) {
			entries = append(entries, entry{listed.prefix + key + suffix, r.relative(file) + suffix})
		}
	}
	return entries, ok
}

// strays returns the test for the files that a pattern leaves out if it names no type of file. Those are notes, Sass partials,
// and the stylesheets beside what the request more likely means. Many such sheets compile only as a part of another.
func (r *rewriter) strays(names []string, how loading) func(name string) bool {
	meansOthers := slices.ContainsFunc(names, func(name string) bool {
		isScript := slices.Contains(r.Extensions, path.Ext(name))
		return isScript || how.mode == "sync" && r.Loadable(path.Ext(name)) && !paths.IsStylesheet(name)
	})
	return func(name string) bool {
		return !r.Loadable(path.Ext(name)) || paths.IsStylesheet(name) && (meansOthers || strings.HasPrefix(path.Base(name), "_"))
	}
}

// A listing holds the files below the fixed folder that a pattern starts with.
type listing struct {
	prefix, dir string // the folder as the pattern spells it, and its path
	names       []string
	// fits reports whether a name fits the rest of the pattern.
	fits func(name string) bool
}

// listFor lists the files that a pattern may mean. Unless deep is set, no variable stands for a slash.
func (r *rewriter) listFor(p pattern, at js.Range, deep bool) (listing, bool) {
	prefix, start := path.Split(p[0])
	if prefix == "" || strings.Contains(prefix, "://") {
		return listing{}, false
	}
	dir, ok := r.folder(prefix)
	if !ok && strings.Contains(prefix, "undefined") {
		return listing{}, true // a variable is not set, so the code is likely never to run
	}
	if !ok {
		if r.Locate(prefix, r.dir) != "" {
			r.refuse(at, fmt.Sprintf("there is no folder %q", prefix), "")
		}
		return listing{}, false
	}
	rest := append(pattern{start}, p[1:]...)
	depth := strings.Count(strings.Join(rest, ""), "/")
	fits := func(name string) bool { return rest.matches(name) && (deep || strings.Count(name, "/") == depth) }
	if deep {
		return listing{prefix, dir, r.list(dir, source.MaxDepth, false), fits}, true
	}
	return listing{prefix, dir, r.list(dir, depth, false), fits}, true
}
