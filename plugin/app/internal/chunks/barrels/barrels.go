// Package barrels keeps the unused parts of a library out of the bundle.
//
// Once modules are wrapped in functions, as they are for chunks, esbuild keeps every module that an
// "export * from" names, with its side effects and its stylesheets, even if the package says that it
// has none. It does drop those of "export { a, b } from". So this package spells the names out.
package barrels

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/script"
)

// An Expander serves any number of builds, and is safe for concurrent use. The zero value is ready.
type Expander struct {
	packages memo.Map[string, *paths.Package] // by folder
}

// exports is what a module's own code says that it exports.
type exports struct {
	names []string // as they are spelled, without "default"
	stars []star
	known bool // false for CommonJS
}

// A star is the * of an "export * from".
type star struct {
	request    string
	start, end int
}

// Expand returns a library's script with the names in place of each star, where it can be sure of them.
func (e *Expander) Expand(path string, code source.Text) source.Text {
	if !isScript(path) || !mayHaveStar(code.Code) || !e.mayDrop(path) {
		return code
	}
	own := readExports(code.Code, path)
	if !own.known {
		return code
	}
	lists := make([][]string, len(own.stars))
	var reading sync.WaitGroup
	for i, s := range own.stars {
		reading.Go(func() { lists[i] = namesOf(locate(s.request, path), map[string]bool{path: true}) })
	}
	reading.Wait()

	// The module's own names hide the others. One that two stars give is either the same or unusable.
	taken := map[string]bool{}
	for _, name := range own.names {
		taken[name] = true
	}
	var edits []source.Edit
	for i, s := range own.stars {
		if lists[i] == nil {
			continue
		}
		var names []string
		for _, name := range lists[i] {
			if taken[name] && isTypeScript(path) {
				return code // one may be a type and the other a value, which do not hide each other
			}
			if !taken[name] {
				names = append(names, name)
			}
			taken[name] = true
		}
		edits = append(edits, source.Edit{Start: s.start, End: s.end, Text: "{" + strings.Join(names, ",") + "}"})
	}
	return code.Edit(edits)
}

func mayHaveStar(code string) bool {
	return strings.Contains(code, "export *") || strings.Contains(code, "export*")
}

func isScript(path string) bool {
	return strings.HasSuffix(path, ".js") || strings.HasSuffix(path, ".mjs") || isTypeScript(path)
}

func isTypeScript(path string) bool { return strings.HasSuffix(path, ".ts") }

// mayDrop reports whether a file's package says which of its files have side effects.
// One that swaps files for browsers is left alone, as locate does not follow that.
func (e *Expander) mayDrop(path string) bool {
	manifest := e.packageAt(filepath.Dir(path)).Manifest
	swaps, _ := manifest["browser"].(map[string]any)
	for from := range swaps {
		if strings.Contains(from, "/") {
			return false
		}
	}
	_, isList := manifest["sideEffects"].([]any)
	return isList || manifest["sideEffects"] == false
}

// IsPure reports whether a file's package says that the file has no side effects.
func (e *Expander) IsPure(path string) bool {
	pkg := e.packageAt(filepath.Dir(path))
	patterns, isList := pkg.Manifest["sideEffects"].([]any)
	for _, item := range patterns {
		pattern, _ := item.(string)
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		if doublestar.MatchUnvalidated(strings.TrimLeft(strings.TrimPrefix(pattern, "./"), "/"), paths.Relative(pkg.Dir, path)) {
			return false
		}
	}
	return isList || pkg.Manifest["sideEffects"] == false
}

// packageAt returns the package of the nearest package.json, as that is the one which esbuild goes by.
func (e *Expander) packageAt(dir string) *paths.Package {
	return e.packages.Get(dir, func() *paths.Package {
		switch parent := filepath.Dir(dir); {
		case paths.IsFile(filepath.Join(dir, "package.json")):
			return &paths.Package{Dir: dir, Manifest: cmp.Or(paths.ReadPackage(dir), new(paths.Package)).Manifest}
		case parent == dir || filepath.Base(parent) == "node_modules":
			return new(paths.Package)
		default:
			return e.packageAt(parent)
		}
	})
}

// locate returns the one script that a relative request can mean, or "".
func locate(request, importer string) string {
	base := filepath.Join(filepath.Dir(importer), request)
	// Only in TypeScript does esbuild let a list of exports name what turns out to be a type.
	if !paths.IsRelative(request) || isTypeScript(base) && !isTypeScript(importer) {
		return ""
	}
	extensions := []string{".js", ".mjs"}
	if isTypeScript(importer) {
		extensions = append(extensions, ".ts")
	}
	switch {
	case isTypeScript(importer) && strings.HasSuffix(base, ".js") && !paths.IsFile(base):
		return strings.TrimSuffix(base, ".js") + ".ts"
	case isScript(base):
		return base
	}
	found := withExtensions(base, extensions)
	if len(found) == 0 && !paths.IsFile(filepath.Join(base, "package.json")) {
		found = withExtensions(filepath.Join(base, "index"), extensions)
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func withExtensions(base string, extensions []string) (files []string) {
	for _, extension := range extensions {
		if paths.IsFile(base + extension) {
			files = append(files, base+extension)
		}
	}
	return files
}

// namesOf returns all that a star takes from a file, or nil if that is not certain.
// above holds the files whose stars have led here. Stars that go in a circle are left to esbuild.
// So are very long chains, as each link would list the names of all the rest.
func namesOf(path string, above map[string]bool) []string {
	const longestChain = 12
	content, err := os.ReadFile(path)
	if err != nil || above[path] || len(above) > longestChain {
		return nil
	}
	own := readExports(string(content), path)
	if !own.known {
		return nil
	}
	names := append([]string{}, own.names...)
	above[path] = true
	defer delete(above, path)
	for _, s := range own.stars {
		more := namesOf(locate(s.request, path), above)
		if more == nil {
			return nil
		}
		names = append(names, more...)
	}
	return names
}

func readExports(code, path string) (found exports) {
	t, err := script.Borrow(source.Text{Code: code}, js.DialectOf(filepath.Ext(path)[1:]))
	defer t.Release()
	if err != nil {
		return found
	}
	for _, s := range t.Statements(js.Range{To: len(t.List)}) {
		if s.Export >= 0 && s.Kind == script.OtherStatement && !s.IsDefault { // TypeScript's "export ="
			return exports{}
		}
		found.known = found.known || s.Export >= 0
		if s.Export < 0 || s.IsDefault || s.IsType() {
			continue
		}
		t.DeclaredNames(&s, func(name int) { found.names = append(found.names, t.Text(name)) })
		for _, one := range s.Specifiers {
			switch {
			case one.TypeOnly:
			case one.Name == "*" && one.Len() == 0:
				found.stars = append(found.stars, star{s.Module, t.List[s.Export+1].Start, t.List[s.Export+1].End})
			case one.Alias != "default":
				found.names = append(found.names, t.Text(one.To-1))
			}
		}
	}
	found.names = slices.Compact(found.names) // overloads repeat a name
	return found
}
