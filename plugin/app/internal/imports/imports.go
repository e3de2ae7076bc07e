// Package imports rewrites what webpack and Vite add to JavaScript into plain imports:
// require.context, import.meta.glob, computed requests and new URL(..., import.meta.url).
// What it cannot rewrite becomes an error, because it would crash in the browser.
package imports

import (
	_ "embed"
	"path/filepath"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Runtime is the module that rewritten code imports as "esvue:context".
//
//go:embed context.js
var Runtime string

// Config describes a project.
type Config struct {
	Root string
	// Aliases maps the start of a request to an absolute path or to a package.
	Aliases map[string]string
	// Extensions are those that a request may leave out, in order.
	Extensions []string
	// Loadable reports whether the build has a loader for a file extension.
	Loadable func(extension string) bool
	// OnDemand lists the packages whose named imports are split up.
	OnDemand map[string]OnDemand
	// Constants maps expressions such as process.env.NODE_ENV to their code.
	Constants map[string]string
	// Browser is set if no require function will exist when the code runs.
	Browser bool
	// AssetURLs is set if new URL("./file", import.meta.url) should bundle the file.
	// The build must then define import.meta.url as the page's URL.
	AssetURLs bool
}

// Rewrite is the plugin's RewriteScript hook.
func (c *Config) Rewrite(script extension.Script) (extension.Rewritten, error) {
	inPackage := paths.InPackage(script.Path)
	if !c.mayApply(script.Code.Code, inPackage) {
		return extension.Rewritten{Code: script.Code}, nil
	}
	tokens, err := js.ScanModule(script.Code.Code, script.Dialect)
	if err != nil {
		return extension.Rewritten{Code: script.Code}, nil //nolint:nilerr // esbuild describes syntax errors better
	}
	r := rewriter{Config: c, Tokens: tokens, code: script.Code, path: script.Path, dir: filepath.Dir(script.Path), inPackage: inPackage}
	r.run()
	if r.prelude != "" {
		r.edits = append(r.edits, source.Edit{Text: r.prelude})
	}
	return extension.Rewritten{Code: script.Code.Edit(r.edits), WatchDirs: r.watchDirs}, r.problems.Err()
}

// mayApply dismisses nearly every file without scanning it.
func (c *Config) mayApply(code string, inPackage bool) bool {
	for _, word := range []string{"require", "import"} {
		for rest := code; ; {
			at := source.Index(rest, word)
			if at < 0 {
				break
			}
			if rest = strings.TrimLeft(rest[at+len(word):], " \t\r\n"); isUnusual(rest, inPackage) {
				return true
			}
		}
	}
	if inPackage {
		return false
	}
	for name := range c.OnDemand {
		if source.Contains(code, name) {
			return true
		}
	}
	return source.Contains(code, "_webpack_") || source.Contains(code, "define(")
}

// isUnusual reports whether the text after "require" or "import" may need more than esbuild does.
func isUnusual(after string, inPackage bool) bool {
	if strings.HasPrefix(after, ".") {
		return strings.HasPrefix(after, ".context") || strings.HasPrefix(after, ".meta.glob") || !inPackage && !strings.HasPrefix(after, ".meta.env")
	}
	argument, isCall := strings.CutPrefix(after, "(")
	if argument = strings.TrimLeft(argument, " \t\r\n"); !isCall || argument == "" {
		return false
	}
	if quote := argument[0]; quote == '"' || quote == '\'' {
		_, rest, _ := strings.Cut(argument[1:], argument[:1])
		return !strings.HasPrefix(rest, ")") && (!inPackage || strings.HasPrefix(argument[1:], "."))
	}
	return !inPackage || argument[0] == '`' || argument[0] == '/'
}

// A rewriter holds the state of one module.
type rewriter struct {
	*Config
	*js.Tokens
	code       source.Text
	path, dir  string
	inPackage  bool
	ownRequire bool // the module declares or tests for require, as prebuilt bundles do

	edits     []source.Edit
	prelude   string // import statements
	hoisted   int    // how many names the prelude declares
	watchDirs []string
	problems  source.Diagnostics
}

func (r *rewriter) run() {
	r.ownRequire = r.handlesItself("require")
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
			i = r.assetURL(i)
		case "define":
			if r.isCall(i) && (i == 0 || r.List[i].NewlineBefore || r.Text(i-1) == ";") && r.isAMDArgument(i+2) && !r.handlesItself(name) {
				r.refuse(i, i, "AMD's define is not supported", "Write the module with import and export.")
			}
		case "__webpack_public_path__", "__webpack_require__", "__webpack_nonce__", "__non_webpack_require__":
			if (r.Text(i+1) == "=" || r.Text(i+1) == "(" || name == "__webpack_public_path__") && !r.handlesItself(name) {
				r.refuse(i, i, name+" exists only under webpack", `Remove it. For the public path, set "publicPath" in esvue.json and read process.env.BASE_URL.`)
			}
		}
	}
}

func (r *rewriter) isAMDArgument(i int) bool {
	return r.Text(i) == "[" || r.Text(i) == "function" || r.Type(i) == syntax.StringToken && r.Text(i+2) == "["
}

// handlesItself reports whether the module declares a name or checks that it exists.
func (r *rewriter) handlesItself(name string) bool {
	for i := range r.List {
		if r.Text(i) != name || r.IsMember(i) || r.Text(i-2) == "declare" {
			continue
		}
		switch r.Text(i - 1) {
		case "typeof", "function", "var", "let", "const", "import":
			return true
		case "(", ",", "{":
			if next := r.Text(i + 1); next == "," || next == ")" || next == "}" {
				return true
			}
		}
	}
	return false
}

// isCall reports whether token i is called, and is not the name of a method being defined.
func (r *rewriter) isCall(i int) bool {
	if r.Type(i+1) != syntax.OpenParenToken {
		return false
	}
	after := r.List[i+1].Match + 1
	return r.Type(after) != syntax.OpenBraceToken || r.List[after].NewlineBefore
}

const (
	unknownRequest  = "the build cannot tell which files this require may load"
	fixedFolderHint = "Start the request with a fixed folder, as in require(`./icons/${name}.svg`)."
)

// require handles the word at token i, and returns the last token that it has dealt with.
func (r *rewriter) require(i int) int {
	if r.Text(i+1) == "." && r.isCall(i+2) {
		switch method := r.Text(i + 2); method {
		case "context":
			return r.requireContext(i)
		case "ensure":
			if r.Browser && !r.inPackage {
				return r.requireEnsure(i)
			}
		case "include", "resolve", "resolveWeak":
			if r.Browser && !r.ownRequire {
				r.refuse(i, i+2, "require."+method+" is not supported", "Use import('./file'), which loads a module lazily.")
			}
		}
	}
	if !r.isCall(i) || r.ownRequire {
		return i
	}
	if r.Text(i+2) == "[" {
		if !r.inPackage {
			r.amdRequire(i)
			return r.List[i+2].Match
		}
	} else if !r.computedRequest(i) && r.Browser {
		r.refuse(i, r.List[i+1].Match, unknownRequest, fixedFolderHint)
	}
	return i
}

func (r *rewriter) importKeyword(i int) int {
	switch {
	case r.isCall(i):
		r.computedRequest(i) // the browser handles the rest, such as URLs
	case r.Text(i+1) == "." && r.Text(i+2) == "meta" && r.Text(i+3) == ".":
		switch r.Text(i + 4) {
		case "glob", "globEager":
			return r.metaGlob(i)
		case "webpackContext":
			r.refuse(i, i+4, "import.meta.webpackContext is not supported", "Use require.context or import.meta.glob.")
		}
	case r.Text(i+1) == "{" && !r.inPackage:
		return r.importOnDemand(i)
	}
	return i
}

// assetURL handles new URL("./file", import.meta.url).
func (r *rewriter) assetURL(i int) int {
	if r.inPackage || !r.AssetURLs || r.Text(i+1) != "URL" || r.Text(i+2) != "(" {
		return i
	}
	arguments := r.items(i + 2)
	if len(arguments) != 2 || r.slice(arguments[1]) != "import.meta.url" {
		return i
	}
	request, query := r.pattern(arguments[0]), "?url"
	if r.Text(i-2) == "Worker" || r.Text(i-2) == "SharedWorker" {
		if query = "?worker&url"; !strings.HasPrefix(request[0], ".") && r.aliasOf(request[0]) == "" && r.isFile("./"+request[0]) {
			request[0] = "./" + request[0]
		}
	}
	if !strings.HasPrefix(request[0], ".") && r.aliasOf(request[0]) == "" {
		return i
	}
	first, last := r.List[arguments[0].first], r.List[arguments[0].last]
	if len(request) == 1 {
		if query == "?url" && !r.isFile(request[0]) {
			return i
		}
		r.replace(arguments[0].first, arguments[0].last, "require("+source.Quote(request[0]+query)+")")
	} else if table, ok := r.requestTable(request, arguments[0], "require", query); ok {
		r.edits = append(r.edits, source.Edit{Start: first.Start, End: first.Start, Text: newContext(table, false) + "("}, source.Edit{Start: last.End, End: last.End, Text: ")"})
	} else {
		return i
	}
	return r.List[i+2].Match
}

func (r *rewriter) replace(first, last int, text string) {
	r.edits = append(r.edits, source.Edit{Start: r.List[first].Start, End: r.List[last].End, Text: text})
}

// refuse reports an idiom in the project's own code. Packages are full of branches for other
// environments that never run, and their users cannot edit them.
func (r *rewriter) refuse(first, last int, message, hint string) {
	if !r.inPackage {
		r.fail(span{first, last}, message, hint)
	}
}

func (r *rewriter) fail(at span, message, hint string) {
	r.problems.Add(r.code.Errorf(r.List[at.first].Start, r.List[at.last].End, "%s", message).WithHint(hint))
}
