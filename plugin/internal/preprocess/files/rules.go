package files

import (
	"path"
	"strings"
)

// A Rule is a language's way of turning an import into file names.
type Rule string

// The rules. The Node worker's scripts use these values too.
const (
	SassUse     Rule = "sass-use"    // @use, @forward and meta.load-css
	SassImport  Rule = "sass-import" // @import, which prefers name.import.scss
	Less        Rule = "less"
	Stylus      Rule = "stylus"       // a file name or a glob
	StylusIndex Rule = "stylus-index" // a folder or a package, which Stylus tries second
	Exact       Rule = "exact"        // a whole file name
	Path        Rule = "path"         // an absolute path, with no search

	css     Rule = "css"     // a plain @import of a package; the bundler resolves all others
	content Rule = "content" // not a search: what the file holds
)

// candidates returns the names that an import can stand for, in groups of falling priority.
// Two files in one group make the import ambiguous.
func (r Rule) candidates(name string) [][]string {
	ext := path.Ext(name)
	switch r {
	case SassUse, SassImport:
		if ext == ".scss" || ext == ".sass" || ext == ".css" {
			return r.sassGroups(strings.TrimSuffix(name, ext), []string{ext})
		}
		extensions := [][]string{{".scss", ".sass"}, {".css"}}
		return append(r.sassGroups(name, extensions...), r.sassGroups(name+"/index", extensions...)...)
	case Less:
		if ext != "" {
			return [][]string{{name}, {name + ".less"}}
		}
		return [][]string{{name + ".less"}, {name + "/index.less"}, {name + ".css"}}
	case StylusIndex:
		return [][]string{{name + "/index.styl"}, {name + "/" + strings.TrimSuffix(path.Base(name), ".styl") + ".styl"}}
	}
	return [][]string{{name}}
}

func (r Rule) sassGroups(stem string, extensions ...[]string) (groups [][]string) {
	dir, base := path.Split(stem)
	bases := []string{base}
	if r == SassImport {
		bases = []string{base + ".import", base}
	}
	for _, base := range bases {
		for _, list := range extensions {
			var group []string
			for _, ext := range list {
				group = append(group, dir+base+ext, dir+"_"+base+ext)
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// manifestNames holds the names under which a manifest gives stylesheets for a rule's language,
// as fields and as conditions of "exports".
var manifestNames = map[Rule][]string{
	SassUse:     {"sass", "style"},
	SassImport:  {"sass", "style"},
	Less:        {"less", "style"},
	StylusIndex: {"stylus", "style"},
	css:         {"style"},
}

// reads reports whether a file is in the rule's language.
func (r Rule) reads(name string) bool {
	switch path.Ext(name) {
	case ".scss", ".sass":
		return r == SassUse || r == SassImport
	case ".less":
		return r == Less
	case ".styl":
		return r == StylusIndex
	case ".css":
		return r != StylusIndex
	}
	return false
}
