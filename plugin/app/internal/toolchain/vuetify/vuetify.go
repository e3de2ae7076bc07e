// Package vuetify does vuetify-loader's work for Vuetify 2: it imports the components and
// directives that a template uses, and finds the project's Sass variables.
package vuetify

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// AutoImport returns the plugin's hook for the Vuetify that is installed in dir.
func AutoImport(dir string) func(tags, directives []string) []extension.Import {
	library := sync.OnceValue(func() map[string]extension.Import { return readLibrary(dir) })
	return func(tags, directives []string) []extension.Import {
		var imports []extension.Import
		seen := map[string]bool{}
		add := func(name string, directive bool) {
			if found, ok := library()[name]; ok && found.Directive == directive && !seen[name] {
				seen[name] = true
				imports = append(imports, found)
			}
		}
		for _, tag := range tags {
			add(pascalCase(tag), false)
		}
		for _, directive := range directives {
			add(pascalCase(strings.TrimPrefix(directive, "v-")), true)
		}
		return imports
	}
}

func pascalCase(name string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(name, "-") {
		if word != "" {
			b.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return b.String()
}

// readLibrary reads the names that each component's and directive's folder exports.
func readLibrary(dir string) map[string]extension.Import {
	library := map[string]extension.Import{}
	for _, kind := range []string{"components", "directives"} {
		folders, _ := os.ReadDir(filepath.Join(dir, "lib", kind)) // without them, Vue reports unknown elements
		for _, folder := range folders {
			code, err := os.ReadFile(filepath.Join(dir, "lib", kind, folder.Name(), "index.js"))
			if err != nil {
				continue
			}
			for _, name := range exportedNames(string(code)) {
				if kind == "directives" || name[0] == 'V' {
					library[name] = extension.Import{Name: name, Export: name, From: "vuetify/lib/" + kind + "/" + folder.Name(), Directive: kind == "directives"}
				}
			}
		}
	}
	return library
}

func exportedNames(code string) []string {
	tokens, _ := js.Scan(code, 0) // esbuild reports a file that is broken
	var names []string
	for statement := range tokens.Imports() {
		for _, specifier := range statement.Specifiers {
			if statement.IsExport && specifier.Alias != "" {
				names = append(names, specifier.Alias)
			}
		}
	}
	for i := range tokens.List {
		if tokens.Text(i) == "export" && tokens.Text(i+1) == "const" && tokens.IsName(i+2) {
			names = append(names, tokens.Text(i+2))
		}
	}
	return names
}

// AssetAttributes returns, by tag, the attributes whose URLs vue-cli-plugin-vuetify bundles.
func AssetAttributes() map[string][]string {
	return map[string][]string{
		"v-img": {"src", "lazy-src"}, "v-carousel-item": {"src", "lazy-src"},
		"v-app-bar": {"src"}, "v-toolbar": {"src"}, "v-navigation-drawer": {"src"}, "v-parallax": {"src"},
	}
}

// SassLibrary holds Vuetify's own settings and mixins. In a project that has variables, components can use these too.
const SassLibrary = "vuetify/src/styles/styles.sass"

// SassImports returns the rules that vue-cli-plugin-vuetify puts before all Sass, which import the project's variables.
func SassImports(root string) []string {
	var rules []string
	for _, folder := range []string{"sass", "scss", "styles"} {
		for _, name := range []string{"variables.sass", "variables.scss"} {
			if path := filepath.Join(root, "src", folder, name); paths.IsFile(path) {
				rules = append(rules, "@import "+strconv.Quote(filepath.ToSlash(path)))
			}
		}
	}
	return rules
}
