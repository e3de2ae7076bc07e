package imports

import (
	"errors"
	"strings"

	"github.com/dlclark/regexp2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// loading says which files a request or a context takes in, and how. Most of it comes from webpack's magic comments.
type loading struct {
	ignored          bool   // the request is the browser's to load
	byWebpack        bool   // ignored even if it is a plain string, unlike under @vite-ignore
	mode             string // "sync" for require, or one of webpackMode's values
	chunk            string
	include, exclude func(string) bool // test absolute paths; either may be nil
}

func (l loading) admits(file string) bool {
	return (l.include == nil || l.include(file)) && (l.exclude == nil || !l.exclude(file))
}

// magicComments reads the comments inside the parenthesis that opens at a token.
// Hints such as webpackPrefetch change nothing that code can see, and are passed over.
func (r *rewriter) magicComments(open int, mode string) loading {
	l := loading{mode: mode}
	for i := open + 1; i <= r.List[open].Match; i = r.Next(i) {
		for _, comment := range js.Comments(r.Before(i)) {
			comment = strings.TrimSuffix(comment[len("/*"):], "*/")
			if strings.TrimSpace(comment) == "@vite-ignore" {
				l.ignored = true
			} else if err := r.readComment(comment, &l); err != nil {
				r.refuse(script.At(open-1), err.Error(), "")
			}
		}
	}
	return l
}

// readComment reads a comment as the inside of an object literal. Any other comment says nothing.
func (r *rewriter) readComment(comment string, l *loading) error {
	if !strings.Contains(comment, "webpack") {
		return nil
	}
	scanned, err := script.Scan(source.Text{Code: "({" + comment + "\n})"}, 0)
	if err != nil {
		return nil //nolint:nilerr // it is prose
	}
	t := tokens{scanned}
	values, _ := t.properties(js.Range{To: len(t.List)})
	if ignored, _ := t.boolAt(values["webpackIgnore"]); ignored {
		l.ignored = true
		l.byWebpack = true
	}
	if !r.Rules.WebpackComments || l.mode == "sync" {
		return nil
	}
	if name, ok := t.stringAt(values["webpackChunkName"]); ok {
		l.chunk = name
	}
	if mode, ok := t.stringAt(values["webpackMode"]); ok {
		l.mode = mode
	}
	return t.readFilters(values["webpackInclude"], values["webpackExclude"], l)
}

// readFilters compiles the regular expressions that choose files. An empty range leaves its filter as it is.
func (t tokens) readFilters(include, exclude js.Range, l *loading) (err error) {
	if include.Len() > 0 {
		l.include, err = t.filterAt(include)
	}
	if exclude.Len() > 0 && err == nil {
		l.exclude, err = t.filterAt(exclude)
	}
	return err
}

// filterAt compiles a JavaScript regular expression literal. Filters often look ahead,
// as /^\.\/(?!index)/ does, which the standard library cannot.
func (t tokens) filterAt(r js.Range) (func(string) bool, error) {
	if r.Len() != 1 || t.Type(r.From) != syntax.RegExpToken {
		return nil, errors.New("the filter " + t.slice(r) + " must be a regular expression literal")
	}
	literal := t.Text(r.From)
	end := strings.LastIndexByte(literal, '/')
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(literal[end:], "i") {
		options |= regexp2.IgnoreCase
	}
	filter, err := regexp2.Compile(literal[1:end], options)
	if err != nil {
		return nil, errors.New("this regular expression is not supported here: " + err.Error())
	}
	return func(key string) bool {
		matched, _ := filter.MatchString(key) // fails only on a timeout, and none is set
		return matched
	}, nil
}
