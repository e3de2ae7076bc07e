package toolchain

import "github.com/esvue/esvue/compiler"

// ScriptRules say how a tool finds modules, and how it compiles them.
type ScriptRules struct {
	// Extensions are those that a request may leave out, in order.
	Extensions []string
	// MainFields name a package's entry, in order. Nil leaves them to esbuild.
	MainFields []string
	// Conditions hold in a package's exports, besides the platform's, "module", and "production" or "development".
	// Nil leaves them to esbuild, which then knows neither of the last two.
	Conditions []string
	// IgnoresExports lets a request reach any file of a package.
	IgnoresExports bool
	// ModuleBeforeUMD makes an import take a package's "module" if its "browser" is not an ES module.
	ModuleBeforeUMD bool
	// BrowserBeforeMJS makes an import take a package's "browser" if its exports lead to a .mjs file.
	BrowserBeforeMJS bool
	// MissingPeer is the code that stands in for a package's optional peer that is not installed. With none, that is an error.
	MissingPeer string
	// HasNodeGlobals is true if process and setImmediate exist in the browser.
	HasNodeGlobals bool
	// PackagesBeforeBaseURL keeps the baseUrl of a tsconfig.json, which the tool does not read, from hiding a package.
	PackagesBeforeBaseURL bool

	// RunsTypeScript is true if the project's own TypeScript compiles its scripts, so that its version matters.
	RunsTypeScript bool
	// AssignsFieldsByDefault is true if, with no tsconfig.json, a class field that has no value is not defined.
	AssignsFieldsByDefault bool
	// EmitsDecoratorMetadata is true if the option of that name in tsconfig.json has an effect.
	EmitsDecoratorMetadata bool
	// Browsers is the browserslist of a project that has none. Nil is the default of package browsers.
	Browsers []string
	// Whitespace is what Vue 2's templates do with white space between elements.
	Whitespace compiler.Whitespace
}

// Scripts returns the tool's rules for modules, in a project with the given packages.
func (t Toolchain) Scripts(m Manifest) ScriptRules {
	likeWebpack := ScriptRules{
		MainFields: []string{"browser", "module", "main"}, Conditions: []string{"webpack"},
		IgnoresExports: t.olderThan(5), HasNodeGlobals: t.olderThan(5),
		PackagesBeforeBaseURL: true, RunsTypeScript: true, EmitsDecoratorMetadata: true,
	}
	switch t.Tool {
	case Vite:
		rules := ScriptRules{
			Extensions: []string{".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"},
			MainFields: []string{"browser", "module", "jsnext:main", "jsnext", "main"}, Conditions: []string{},
			PackagesBeforeBaseURL: true, EmitsDecoratorMetadata: !t.olderThan(8), Whitespace: compiler.WhitespaceCondense,
		}
		rules.MissingPeer = `throw new Error("an optional peer dependency is not installed")`
		rules.BrowserBeforeMJS = t.olderThan(5)
		if t.olderThan(8) {
			rules.MissingPeer = "module.exports = {}"
			rules.ModuleBeforeUMD = true
			rules.AssignsFieldsByDefault = true
		}
		switch {
		case t.Major == 7:
			rules.Browsers = []string{"chrome >= 107", "edge >= 107", "firefox >= 104", "safari >= 16"}
		case t.Major >= 8:
			rules.Browsers = []string{"chrome >= 111", "edge >= 111", "firefox >= 114", "safari >= 16.4", "ios >= 16.4"}
		}
		return rules
	case VueCLI: // versions 3 and 4 run webpack 4
		rules := likeWebpack
		rules.Extensions = []string{".mjs", ".js", ".jsx", ".vue", ".json"}
		if m.Uses("@vue/cli-plugin-typescript") {
			rules.Extensions = append([]string{".tsx", ".ts"}, rules.Extensions...)
		}
		rules.Whitespace = compiler.WhitespaceCondense
		if t.olderThan(4) {
			rules.Whitespace = compiler.WhitespaceRemove
		}
		return rules
	case Webpack:
		rules := likeWebpack
		rules.Extensions = []string{".mjs", ".js", ".vue", ".json"}
		if m.Uses("ts-loader") {
			rules.Extensions = append([]string{".tsx", ".ts"}, rules.Extensions...)
		}
		return rules
	}
	return ScriptRules{Extensions: []string{".tsx", ".ts", ".mjs", ".js", ".jsx", ".vue", ".json"}, EmitsDecoratorMetadata: true}
}
