package imports

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

const globHint = `Write, for example, import.meta.glob('./views/*.vue', { eager: true, import: 'default' }).`

type globOptions struct {
	eager         bool
	export, query string
}

// metaGlob rewrites Vite's import.meta.glob(patterns, options) at token i.
func (r *rewriter) metaGlob(i int) int {
	open := i + 5
	if r.Text(open) == "<" {
		open = r.List[open].Match + 1
	}
	if r.Text(open) != "(" {
		return i
	}
	end := r.List[open].Match
	arguments := r.items(open)
	options := globOptions{eager: r.Text(i+4) == "globEager"}
	patterns, ok := r.globPatterns(arguments)
	if !ok || len(arguments) > 1 && !r.readGlobOptions(arguments[1], &options) {
		r.fail(span{i, end}, "import.meta.glob takes literal patterns, and literal values for eager, import, query and as", globHint)
		return end
	}
	files, err := r.glob(patterns)
	if err != nil {
		r.fail(arguments[0], err.Error(), globHint)
		return end
	}
	// Vite's keys are relative only if all of the patterns are.
	fromRoot := slices.ContainsFunc(patterns, func(p string) bool {
		return !strings.HasPrefix(strings.TrimPrefix(p, "!"), ".") && !strings.HasPrefix(p, "!**")
	})
	var object strings.Builder
	for _, file := range files {
		key := r.relative(file)
		value := r.globValue(source.Quote(key+options.query), options)
		if fromRoot {
			if key = paths.Relative(r.Root, file); !strings.HasPrefix(key, "../") {
				key = "/" + key
			}
		}
		object.WriteString(source.Quote(key) + ":" + value + ",")
	}
	r.replace(i, end, "Object.assign({"+object.String()+"})")
	return end
}

func (r *rewriter) globValue(request string, options globOptions) string {
	member := ""
	if options.export != "" && options.export != "*" {
		member = "[" + source.Quote(options.export) + "]"
	}
	switch {
	case options.eager:
		r.hoisted++
		name := fmt.Sprintf("__glob%d", r.hoisted)
		r.prelude += "import * as " + name + " from " + request + ";"
		return name + member
	case member != "":
		return "()=>import(" + request + ").then(m=>m" + member + ")"
	}
	return "()=>import(" + request + ")"
}

func (r *rewriter) globPatterns(arguments []span) ([]string, bool) {
	if len(arguments) == 0 {
		return nil, false
	}
	items := arguments[:1]
	if r.Text(items[0].first) == "[" {
		items = r.items(items[0].first)
	}
	patterns := make([]string, len(items))
	for i, item := range items {
		var ok bool
		if patterns[i], ok = r.stringAt(item); !ok {
			return nil, false
		}
	}
	return patterns, true
}

// properties returns the values of an object literal by key.
func (r *rewriter) properties(object span) (map[string]span, bool) {
	if r.Text(object.first) != "{" {
		return nil, false
	}
	values := map[string]span{}
	for _, item := range r.items(object.first) {
		if item.last < item.first+2 || r.Text(item.first+1) != ":" {
			return nil, false
		}
		values[strings.Trim(r.Text(item.first), `"'`)] = span{item.first + 2, item.last}
	}
	return values, true
}

func (r *rewriter) readGlobOptions(object span, options *globOptions) bool {
	values, ok := r.properties(object)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key]; key {
		case "eager":
			options.eager, ok = r.boolAt(value)
		case "import":
			options.export, ok = r.stringAt(value)
		case "as":
			options.export = "default"
			fallthrough
		case "query":
			options.query, ok = r.queryAt(value)
		default:
			ok = false
		}
		if !ok {
			break
		}
	}
	return ok
}

func (r *rewriter) queryAt(s span) (string, bool) {
	if text, ok := r.stringAt(s); ok {
		return "?" + strings.TrimPrefix(text, "?"), true
	}
	values, ok := r.properties(s)
	query := url.Values{}
	for key, value := range values {
		query.Set(key, strings.Trim(r.slice(value), `"'`))
	}
	return "?" + query.Encode(), ok
}

// glob returns the sorted paths that match, apart from the module's own.
func (r *rewriter) glob(patterns []string) ([]string, error) {
	found := map[string]bool{}
	var excluded []func(string) bool
	for _, written := range patterns {
		pattern, negative := strings.CutPrefix(written, "!")
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("%q is not a valid pattern", written)
		}
		base, rest := doublestar.SplitPattern(pattern)
		rest = groupsToBraces(rest)
		if strings.HasPrefix(pattern, "**") {
			base = "/"
		} else if base[0] != '/' && r.aliasOf(base) == "" && !strings.HasPrefix(pattern, ".") {
			return nil, fmt.Errorf(`the pattern %q must start with "./", "/" or an alias`, written)
		}
		dir, exists := r.folder(base)
		matches := func(file string) bool { return doublestar.MatchUnvalidated(rest, paths.Relative(dir, file)) }
		switch {
		case strings.Contains(rest, "!("):
			return nil, fmt.Errorf(`"!(" is not supported in %q; add a pattern that starts with "!" instead`, written)
		case !exists:
		case negative:
			excluded = append(excluded, matches)
		default:
			depth := strings.Count(rest, "/")
			if strings.Contains(rest, "**") {
				depth = source.MaxDepth
			}
			for _, name := range r.list(dir, depth) {
				if file := filepath.Join(dir, name); file != r.path && matches(file) {
					found[file] = true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(file string) bool {
		return slices.ContainsFunc(excluded, func(matches func(string) bool) bool { return matches(file) })
	}), nil
}

// groupsToBraces turns *.(js|ts) and *.@(js|ts) into *.{js,ts}.
func groupsToBraces(pattern string) string {
	if !strings.Contains(pattern, "|") || strings.Contains(pattern, "!(") {
		return pattern
	}
	return strings.NewReplacer("@(", "{", "(", "{", "|", ",", ")", "}").Replace(pattern)
}
