// Package imports rewrites what webpack and Vite add to JavaScript into plain imports:
// require.context, import.meta.glob, computed requests and new URL(..., import.meta.url).
// What it cannot rewrite becomes an error, because it would crash in the browser.
package imports

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/define"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/script"
)

// Runtime is the module that rewritten code imports as "esvue:context".
//
//go:embed context.js
var Runtime string

// runtime is the code that gives the exports of Runtime.
const runtime = `require("esvue:context")`

// Config describes a project.
type Config struct {
	paths.Aliases
	Root  string
	Rules toolchain.ImportRules
	// Extensions are those that a request may leave out, in order.
	Extensions []string
	// Loadable reports whether the build has a loader for a file extension.
	Loadable func(extension string) bool
	// IsRootURL, if set, reports whether a URL such as /logo.png names a file.
	IsRootURL func(url string) bool
	// OnDemand lists the packages whose named imports are split up.
	OnDemand map[string]OnDemand
	// Constants maps expressions such as process.env.NODE_ENV to their code.
	Constants map[string]string
	// Browser is set if no require function will exist when the code runs.
	Browser bool
	// AssetURLs is set if new URL("./file", import.meta.url) should bundle the file.
	// The build must then define import.meta.url.
	AssetURLs bool
}

// Rewrite is the plugin's RewriteScript hook.
func (c *Config) Rewrite(module extension.Script) (extension.Rewritten, error) {
	module.Code = define.HideUnset(module.Code, module.Dialect, c.Constants)
	inPackage := paths.InPackage(module.Path)
	if !c.mayApply(module.Code.Code, inPackage) {
		return extension.Rewritten{Code: module.Code}, nil
	}
	code, err := script.Scan(module.Code, module.Dialect)
	if err != nil {
		return extension.Rewritten{Code: module.Code}, nil //nolint:nilerr // esbuild describes syntax errors better
	}
	r := rewriter{Config: c, tokens: tokens{code}, path: module.Path, dir: filepath.Dir(module.Path), inPackage: inPackage, renamed: map[string]int{}}
	r.run()
	if r.prelude.Len() > 0 {
		r.insertBefore(0, r.prelude.String())
	}
	return extension.Rewritten{Code: module.Code.Edit(r.edits), WatchDirs: r.watchDirs}, r.problems.Err()
}

// A rewriter holds the state of one module.
type rewriter struct {
	*Config
	tokens
	path, dir string
	inPackage bool

	tested  map[string]bool // the names that follow typeof; worked out on first use
	renamed map[string]int  // for each other name of require, the token at which it stops being one

	edits     []source.Edit
	prelude   strings.Builder // import statements
	hoisted   int             // how many names the prelude declares
	watchDirs []string
	problems  source.Diagnostics
}

// run visits each token. A handler returns the last token that it has dealt with.
func (r *rewriter) run() {
	for i := 0; i < len(r.List) && !r.problems.Full(); i++ {
		if r.IsMember(i) {
			continue
		}
		switch name := r.Text(i); name {
		case "require":
			i = r.require(i)
		case "import":
			i = r.importKeyword(i)
		case "new":
			i = r.newURL(i)
		case "define":
			if r.isAMDDefinition(i) && r.wouldCrash(i) {
				r.refuse(script.At(i), "AMD's define is not supported", "Write the module with import and export.")
			}
		case "__webpack_require__", "__non_webpack_require__":
			if r.isCall(i) && r.wouldCrash(i) {
				r.refuse(script.At(i), name+" exists only under webpack", lazyHint)
			}
		default:
			if i < r.renamed[name] && r.isCall(i) {
				i = r.renamedRequire(i)
			}
		}
	}
}

const lazyHint = "Use import('./file'), which loads a module lazily."

func (r *rewriter) require(i int) int {
	switch {
	case r.Text(i+1) == "." && r.isCall(i+2) && r.isGlobal(i):
		return r.requireMethod(i)
	case r.isCall(i) && r.Text(i+2) == "[":
		if !r.inPackage && r.wouldCrash(i) {
			return r.amdRequire(i)
		}
	case r.isCall(i):
		return r.requireCall(i)
	case r.Rules.RenamedRequire && r.Text(i-1) == "=" && r.Text(i+1) != "." && r.IsName(i-2) && !r.IsMember(i-2) && r.isGlobal(i):
		r.renamed[r.Text(i-2)] = r.Scopes().Around[i].To
	}
	return i
}

func (r *rewriter) requireMethod(i int) int {
	switch method := r.Text(i + 2); method {
	case "context":
		return r.requireContext(i)
	case "ensure":
		if r.Browser && !r.inPackage {
			return r.requireEnsure(i)
		}
	case "include", "resolve", "resolveWeak":
		if r.Browser && r.wouldCrash(i) {
			r.refuse(through(i, i+2), "require."+method+" is not supported", lazyHint)
		}
	}
	return i
}

func (r *rewriter) importKeyword(i int) int {
	if r.isCall(i) {
		return r.importCall(i)
	}
	if r.spells(i, "import", ".", "meta", ".") {
		switch r.Text(i + 4) {
		case "glob", "globEager":
			return r.metaGlob(i)
		case "webpackContext":
			return r.webpackContext(i)
		}
	}
	statement, ok := r.ImportAt(i)
	if !ok || statement.TypeOnly || r.inPackage {
		return i
	}
	isPlainSheet := paths.IsStylesheet(statement.Module) && !strings.Contains(statement.Module, ".module.")
	if r.Rules.SheetsExportText && isPlainSheet && len(statement.Specifiers) > 0 {
		r.insertBefore(i, "import "+source.Quote(statement.Module)+";")
		r.replace(script.At(statement.ModuleToken), source.Quote(statement.Module+"?inline"))
	} else {
		r.importOnDemand(statement)
	}
	return statement.To - 1
}

// isGlobal reports whether the name at token i is declared nowhere in the module.
func (r *rewriter) isGlobal(i int) bool {
	return r.Scopes().LookUp(r.Text(i), i) == nil
}

// wouldCrash reports whether the name at token i is a global that the module uses without checking that it exists.
func (r *rewriter) wouldCrash(i int) bool {
	if r.tested == nil {
		r.tested = map[string]bool{}
		for at, token := range r.List {
			if token.Type == syntax.TypeofToken {
				r.tested[r.Text(r.Skip(at+1, syntax.OpenParenToken))] = true
			}
		}
	}
	return !r.tested[r.Text(i)] && r.isGlobal(i)
}

// hoist adds a statement that imports an export, or "*", and returns the name that holds it.
func (r *rewriter) hoist(export, request string) string {
	r.hoisted++
	name := fmt.Sprintf("__esvue%d", r.hoisted)
	clause := "* as " + name
	if export != "*" {
		clause = "{" + source.Quote(export) + " as " + name + "}"
	}
	r.prelude.WriteString("import " + clause + " from " + source.Quote(request) + ";")
	return name
}

func (r *rewriter) replace(what js.Range, text string) {
	r.edits = append(r.edits, r.Replace(what, text))
}

func (r *rewriter) insertBefore(i int, text string) {
	r.edits = append(r.edits, source.Edit{Start: r.List[i].Start, End: r.List[i].Start, Text: text})
}

func (r *rewriter) wrap(what js.Range, before, after string) {
	_, end := r.Offsets(what)
	r.insertBefore(what.From, before)
	r.edits = append(r.edits, source.Edit{Start: end, End: end, Text: after})
}

// refuse reports an error in the project's own code, and nothing in a package. Packages are full of
// branches for other environments that never run, and their users cannot edit them.
func (r *rewriter) refuse(at js.Range, message, hint string) {
	if !r.inPackage {
		r.fail(at, message, hint)
	}
}

func (r *rewriter) fail(at js.Range, message, hint string) {
	r.problems.Add(r.Errorf(at, "%s", message).WithHint(hint))
}
