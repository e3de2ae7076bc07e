package imports

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

const globHint = `Write, for example, import.meta.glob('./views/*.vue', { eager: true, import: 'default' }).`

type globOptions struct {
	eager, exhaustive, caseSensitive bool
	export, query                    string
	base                             string // the folder that relative patterns and the keys start from, or ""
}

// metaGlob rewrites Vite's import.meta.glob(patterns, options) at token i.
func (r *rewriter) metaGlob(i int) int {
	open := i + 5
	if r.Text(open) == "<" {
		open = r.Next(open)
	}
	if r.Text(open) != "(" {
		return i
	}
	call := through(i, r.List[open].Match)
	arguments := append(r.Split(open), js.Range{}, js.Range{})
	options := globOptions{eager: r.Text(i+4) == "globEager", caseSensitive: true, export: "*"}
	patterns, ok := r.globPatterns(arguments[0])
	if !ok || arguments[1].Len() > 0 && !r.readGlobOptions(arguments[1], &options) {
		r.fail(call, "import.meta.glob takes literal patterns, and literal values for eager, import, query, as, base, exhaustive and caseSensitive", globHint)
		return call.To - 1
	}
	files, err := r.glob(patterns, options)
	if err != nil {
		r.fail(arguments[0], err.Error(), globHint)
		return call.To - 1
	}
	// Vite publishes no file for Object.keys(import.meta.glob(...)).
	onlyKeys := r.spells(i-4, "Object", ".", "keys", "(") && r.Text(call.To) == ")"
	var object strings.Builder
	for _, file := range files {
		value := "0"
		if !onlyKeys {
			value = r.globValue(r.relative(file)+options.query, options)
		}
		object.WriteString(source.Quote(r.globKey(file, patterns, options)) + ":" + value + ",")
	}
	r.replace(call, "Object.assign({"+object.String()+"})")
	return call.To - 1
}

// globKey returns a file's key, which is relative only if all of the patterns are.
func (r *rewriter) globKey(file string, patterns []string, options globOptions) string {
	if options.base != "" {
		return relativeTo(options.base, file)
	}
	if !slices.ContainsFunc(patterns, func(p string) bool { return !strings.HasPrefix(p, ".") && !strings.HasPrefix(p, "!") }) {
		return r.relative(file)
	}
	key := relativeTo(r.Root, file)
	if strings.HasPrefix(key, "./") {
		return key[1:]
	}
	return key
}

func (r *rewriter) globValue(request string, options globOptions) string {
	switch {
	case options.eager:
		return r.hoist(options.export, request)
	case options.export != "*":
		return "()=>import(" + source.Quote(request) + ").then(m=>m[" + source.Quote(options.export) + "])"
	}
	return "()=>import(" + source.Quote(request) + ")"
}

func (t tokens) globPatterns(argument js.Range) ([]string, bool) {
	items := []js.Range{argument}
	if list := t.Unwrap(argument); t.Is(list, syntax.OpenBracketToken) {
		items = t.Split(list.From)
	}
	var patterns []string
	for _, item := range items {
		pattern, ok := t.stringAt(item)
		if !ok {
			return nil, false
		}
		patterns = append(patterns, pattern)
	}
	return patterns, true
}

func (r *rewriter) readGlobOptions(object js.Range, options *globOptions) bool {
	values, ok := r.properties(object)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key]; key {
		case "eager":
			options.eager, ok = r.boolAt(value)
		case "exhaustive":
			options.exhaustive, ok = r.boolAt(value)
		case "caseSensitive":
			options.caseSensitive, ok = r.boolAt(value)
		case "import":
			options.export, ok = r.stringAt(value)
		case "query":
			options.query, ok = r.queryAt(value)
		case "as":
			options.query, ok = r.queryAt(value)
			if options.query == "?raw" || options.query == "?url" {
				options.export = "default"
			}
		case "base":
			options.base, ok = r.stringAt(value)
			if strings.HasPrefix(options.base, "/") {
				options.base = filepath.Join(r.Root, options.base)
			} else {
				options.base = filepath.Join(r.dir, options.base)
			}
		default:
			ok = false
		}
		if !ok {
			break
		}
	}
	return ok
}

func (t tokens) queryAt(r js.Range) (string, bool) {
	if text, ok := t.stringAt(r); ok {
		return strings.TrimSuffix("?"+strings.TrimPrefix(text, "?"), "?"), true
	}
	values, ok := t.properties(r)
	var parameters []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		parameter := url.QueryEscape(key)
		value, isString := t.stringAt(values[key])
		if !isString {
			value = t.slice(values[key])
		}
		if value != "" {
			parameter += "=" + url.QueryEscape(value)
		}
		parameters = append(parameters, parameter)
	}
	return "?" + strings.Join(parameters, "&"), ok
}

// glob returns the sorted paths that match, apart from the module's own.
func (r *rewriter) glob(patterns []string, options globOptions) ([]string, error) {
	found := map[string]bool{}
	var exclusions []globPattern
	for _, written := range patterns {
		p, err := r.parseGlob(written, options)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(written, "!") {
			exclusions = append(exclusions, p)
			continue
		}
		depth := strings.Count(p.rest, "/")
		if strings.Contains(p.rest, "**") {
			depth = source.MaxDepth
		}
		for _, name := range r.list(p.dir, depth, options.exhaustive) {
			if file := filepath.Join(p.dir, name); file != r.path && p.matches(file) {
				found[file] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(file string) bool {
		return slices.ContainsFunc(exclusions, func(p globPattern) bool { return p.matches(file) })
	}), nil
}

// A globPattern is a fixed folder, which is "" if it does not exist, and a pattern for the names below it.
type globPattern struct {
	dir, rest     string
	caseSensitive bool
}

func (p globPattern) matches(file string) bool {
	name := paths.Relative(p.dir, file)
	if p.dir == "" || strings.HasPrefix(name, "../") && !strings.HasPrefix(p.rest, "**") {
		return false
	}
	if !p.caseSensitive {
		return doublestar.MatchUnvalidated(strings.ToLower(p.rest), strings.ToLower(name))
	}
	return doublestar.MatchUnvalidated(p.rest, name)
}

func (r *rewriter) parseGlob(written string, options globOptions) (globPattern, error) {
	pattern := strings.TrimPrefix(written, "!")
	if !doublestar.ValidatePattern(pattern) {
		return globPattern{}, fmt.Errorf("%q is not a valid pattern", written)
	}
	folder, rest := doublestar.SplitPattern(pattern)
	if strings.Contains(rest, "!(") {
		return globPattern{}, fmt.Errorf(`"!(" is not supported in %q; add a pattern that starts with "!" instead`, written)
	}
	p := globPattern{rest: groupsToBraces(rest), caseSensitive: options.caseSensitive}
	_, isAliased := r.Apply(folder)
	switch {
	case strings.HasPrefix(pattern, "**"):
		p.dir = r.Root
	case paths.IsRelative(pattern) && options.base != "":
		p.dir = filepath.Join(options.base, folder)
	case paths.IsRelative(pattern) || isAliased || strings.HasPrefix(pattern, "/"):
		p.dir, _ = r.folder(folder)
	default:
		return p, fmt.Errorf(`the pattern %q must start with "./", "/" or an alias`, written)
	}
	return p, nil
}

// groupsToBraces turns *.(js|ts) and *.@(js|ts) into *.{js,ts}.
func groupsToBraces(pattern string) string {
	if !strings.Contains(pattern, "|") {
		return pattern
	}
	return strings.NewReplacer("@(", "{", "(", "{", "|", ",", ")", "}").Replace(pattern)
}
