package imports

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/dlclark/regexp2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// requireContext rewrites require.context(folder, recursive, filter, mode) at token i.
func (r *rewriter) requireContext(i int) int {
	end := r.List[i+3].Match
	arguments := r.items(i + 3)
	request, recursive, mode, matches := "", true, "sync", func(string) bool { return true }
	ok := len(arguments) > 0 && len(arguments) <= 4
	for n := 0; ok && n < len(arguments); n++ {
		switch argument := arguments[n]; n {
		case 0:
			request, ok = r.stringAt(argument)
		case 1:
			recursive, ok = r.boolAt(argument)
		case 2:
			if ok = argument.first == argument.last && r.Type(argument.first) == syntax.RegExpToken; ok {
				var err error
				if matches, err = compileFilter(r.Text(argument.first)); err != nil {
					r.fail(argument, "this regular expression is not supported here: "+err.Error(), "Use a simpler one, and filter the context's keys() in code.")
					return end
				}
			}
		case 3:
			mode, ok = r.stringAt(argument)
		}
	}
	if !ok {
		r.refuse(i, end, "the arguments of require.context must be literals", `The files are listed when the app is built. Write, for example, require.context('./modules', true, /\.js$/).`)
		return i
	}
	dir, ok := r.folder(request)
	if !ok {
		r.fail(arguments[0], fmt.Sprintf("there is no folder %q", request), "")
		return end
	}
	depth := 0
	if recursive {
		depth = source.MaxDepth
	}
	var entries []entry
	for key, file := range r.requests(r.list(dir, depth)) {
		if key = "./" + key; matches(key) && (len(arguments) > 2 || r.Loadable(path.Ext(file))) {
			entries = append(entries, entry{key, r.relative(filepath.Join(dir, file))})
		}
	}
	load := "require"
	if strings.HasPrefix(mode, "lazy") {
		load = "import"
	}
	r.replace(i, end, newContext(table(entries, load), mode != "sync" && mode != "weak"))
	return end
}

// computedRequest rewrites a call of require or import whose request starts with a fixed folder.
// It reports whether the bundle will be able to serve the call.
func (r *rewriter) computedRequest(i int) bool {
	arguments := r.items(i + 1)
	if len(arguments) == 0 {
		return true
	}
	parts, load := r.pattern(arguments[0]), r.Text(i)
	if len(parts) == 1 && arguments[0].first < arguments[0].last {
		r.replace(arguments[0].first, arguments[0].last, source.Quote(parts[0]))
	}
	if len(parts) == 1 || r.isChoice(arguments[0]) {
		return true
	}
	if strings.HasPrefix(parts[0], "/") || strings.Contains(parts[0], ":") ||
		strings.Contains(r.Source[r.List[i+1].End:r.List[arguments[0].first].Start], "webpackIgnore") {
		return false
	}
	table, ok := r.requestTable(parts, arguments[0], load, "")
	if ok {
		r.replace(i, i, newContext(table, load == "import"))
	}
	return ok
}

// isChoice reports whether an expression ends as `? "a" : "b"` does, which esbuild understands.
func (r *rewriter) isChoice(s span) bool {
	return r.Type(s.last) == syntax.StringToken && r.Text(s.last-1) == ":" && r.Type(s.last-2) == syntax.StringToken && r.Text(s.last-3) == "?"
}

// requestTable lists the requests that fit a pattern's parts, each as the code will spell it.
func (r *rewriter) requestTable(parts []string, at span, load, addedQuery string) (string, bool) {
	prefix, start := path.Split(parts[0])
	if prefix == "" {
		return "", false
	}
	dir, ok := r.folder(prefix)
	if !ok {
		if r.Locate(prefix, r.dir) != "" {
			r.refuse(at.first, at.last, fmt.Sprintf("there is no folder %q", prefix), "")
		}
		return "", false
	}
	ending, query := parts[len(parts)-1], ""
	if mark := strings.IndexByte(ending, '?'); mark >= 0 {
		ending, query = ending[:mark], ending[mark:]
	}
	var entries []entry
	for key, file := range r.requests(r.list(dir, source.MaxDepth)) {
		// A pattern that names no type of file would otherwise take in notes and Sass partials.
		stray := !strings.Contains(ending, ".") && addedQuery == "" && (!r.Loadable(path.Ext(file)) || paths.IsStylesheet(file))
		if !stray && fits(key, start, parts[1:len(parts)-1], ending) {
			entries = append(entries, entry{prefix + key + query, r.relative(filepath.Join(dir, file)) + query + addedQuery})
		}
	}
	return table(entries, load), true
}

func fits(name, start string, middle []string, ending string) bool {
	name, ok := strings.CutPrefix(name, start)
	for _, part := range middle {
		if ok {
			_, name, ok = strings.Cut(name, part)
		}
	}
	return ok && strings.HasSuffix(name, ending)
}

// compileFilter compiles a JavaScript regular expression literal. Filters often look ahead,
// as /^\.\/(?!index)/ does, which the standard library cannot.
func compileFilter(literal string) (func(string) bool, error) {
	end := strings.LastIndexByte(literal, '/')
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(literal[end:], "i") {
		options |= regexp2.IgnoreCase
	}
	filter, err := regexp2.Compile(literal[1:end], options)
	if err != nil {
		return nil, err
	}
	return func(key string) bool {
		matched, _ := filter.MatchString(key) // fails only on a timeout, and none is set
		return matched
	}, nil
}
