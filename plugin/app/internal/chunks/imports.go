package chunks

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// requireName is the parameter of a chunk's function that runs another chunk and returns its exports.
const requireName = importName + "$"

// A binding is an item of an import or export clause: "from as to", or one name for both.
type binding struct{ from, to string }

func bindingsOf(clause []byte) (bindings []binding) {
	for item := range strings.SplitSeq(string(clause), ",") {
		if words := strings.Fields(item); len(words) > 0 {
			bindings = append(bindings, binding{words[0], words[len(words)-1]})
		}
	}
	return bindings
}

// exportClause finds the clause that ends a chunk's code, and returns what is before, in and after it.
func exportClause(code []byte) (before []byte, bindings []binding, after []byte) {
	for before = code; ; {
		at := bytes.LastIndex(before, []byte("export"))
		if at < 0 {
			return code, nil, nil
		}
		// Only licence comments follow it, and esbuild indents their text.
		before = before[:at]
		list, ok := bytes.CutPrefix(bytes.TrimSpace(code[at+len("export"):]), []byte("{"))
		if ok && (at == 0 || code[at-1] != ' ') {
			list, after, _ = bytes.Cut(list, []byte("}"))
			return before, bindingsOf(list), after
		}
	}
}

// replaceExports turns the export clause into getters.
func (c *chunk) replaceExports() {
	before, bindings, after := exportClause(c.code)
	var getters strings.Builder
	for _, b := range bindings {
		getters.WriteString("get " + b.to + "(){return " + b.from + "},")
	}
	c.code = bytes.Join([][]byte{before, []byte(importName + ".exports={" + getters.String() + "}"), after, []byte("\n")}, nil)
}

// exportNatures gives the natures of each chunk's exports, by its name. It works them out on first use.
type exportNatures map[string]func() map[string]nature

func (n exportNatures) add(name string, code []byte) {
	n[name] = sync.OnceValue(func() map[string]nature { return n.survey(code) })
}

func (n exportNatures) of(from importedChunk, export string) nature {
	if natures := n[path.Base(js.Unescape(from.request))]; natures != nil {
		return natures()[export]
	}
	return mutable
}

func (n exportNatures) survey(code []byte) map[string]nature {
	statements, _ := readImports(code)
	helper := ""
	for _, statement := range statements {
		for _, b := range statement.bindings {
			if n.of(statement, b.from) == wrapHelper {
				helper = b.to
			}
		}
	}
	before, bindings, _ := exportClause(code)
	locals := make([]string, len(bindings))
	for i, b := range bindings {
		locals[i] = b.from
	}
	local, exported := naturesOf(string(before), locals, helper), map[string]nature{}
	for _, b := range bindings {
		exported[b.to] = local[b.from]
	}
	return exported
}

type importedChunk struct {
	bindings []binding
	request  string // as it stands between its quotes
}

var leadingImport = regexp.MustCompile(`^\s*import\s*(?:\{([^}]*)\}\s*from\s*)?"((?:[^"\\]|\\.)*)";`)

// readImports reads the import statements at the start of code, and returns where they end.
func readImports(code []byte) (statements []importedChunk, end int) {
	for match := leadingImport.FindSubmatch(code); match != nil; match = leadingImport.FindSubmatch(code[end:]) {
		statements, end = append(statements, importedChunk{bindingsOf(match[1]), string(match[2])}), end+len(match[0])
	}
	return statements, end
}

// copyImports takes the count import statements off the start of a chunk, and returns code that copies their
// values, which spares a second parse. It reports false, and changes nothing, if one of them is mutable.
func (c *chunk) copyImports(count int, natures exportNatures) (declarations string, ok bool) {
	statements, end := readImports(c.code)
	if len(statements) != count {
		return "", false // a banner comes first
	}
	var initializers []string
	var code, copyLate strings.Builder
	for _, statement := range statements {
		var all, lateOnes []string
		for _, b := range statement.bindings {
			switch all = append(all, b.from+":"+b.to); natures.of(statement, b.from) {
			case mutable:
				return "", false
			case late:
				lateOnes = append(lateOnes, b.from+":"+b.to)
			case initializer:
				initializers = append(initializers, b.to)
			}
		}
		value := "}=" + requireName + `("` + statement.request + `")`
		if code.WriteString("var{" + strings.Join(all, ",") + value + ";"); lateOnes != nil {
			copyLate.WriteString("({" + strings.Join(lateOnes, ",") + value + ");")
		}
	}
	if list := "[" + strings.Join(initializers, ",") + "]"; copyLate.Len() > 0 {
		code.WriteString(list + "=" + requireName + ".follow(" + list + ",()=>{" + copyLate.String() + "});")
	}
	c.dropStart(end)
	return code.String(), true
}

// dropStart removes code. If there is a source map, what follows stays in its place.
func (c *chunk) dropStart(length int) {
	dropped, rest := c.code[:length], c.code[length:]
	if c.code = rest; c.sourceMap != nil {
		lines := bytes.Count(dropped, []byte("\n"))
		column := len(utf16.Encode(bytes.Runes(dropped[bytes.LastIndexByte(dropped, '\n')+1:])))
		c.code = append([]byte(strings.Repeat("\n", lines)+strings.Repeat(" ", column)), rest...)
	}
}

// replaceImports has esbuild turn import statements into calls of require, and change each use of their names.
func (s *Splitter) replaceImports(c *chunk) error {
	options := api.TransformOptions{
		Format: api.FormatCommonJS, Sourcefile: c.name, Charset: s.options.Charset, LineLimit: s.options.LineLimit,
		MinifyWhitespace: s.options.MinifyWhitespace, MinifyIdentifiers: s.options.MinifyIdentifiers,
		Define: map[string]string{"require": "self.require"}, // code that looks for Node's must not find ours
	}
	if c.sourceMap != nil {
		options.Sourcemap, options.SourcesContent, options.SourceRoot = api.SourceMapExternal, s.options.SourcesContent, s.options.SourceRoot
		c.code = c.withSourceMap(api.SourceMapInline, "")
	}
	result := api.Transform(string(c.code), options)
	if len(result.Errors) > 0 {
		return errors.New(result.Errors[0].Text)
	}
	c.code, c.sourceMap = result.Code, result.Map
	return nil
}
