package toolchain

import (
	"cmp"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/env"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// EnvRules say how a tool reads .env files, and what it shows of them.
type EnvRules struct {
	// Prefixes start the names of the variables that may reach the browser.
	Prefixes []string
	Syntax   env.Syntax
	// ProcessEnv and ImportMetaEnv say how much of those variables each object shows.
	ProcessEnv, ImportMetaEnv Exposure
	// RelativeBase is BASE_URL when the public path is relative.
	RelativeBase string
	// BaseAsWritten is true if BASE_URL ends in a slash only when the setting does.
	BaseAsWritten bool
	// SetsOwnEnv is true if the tool puts every variable, public or not, in its own environment,
	// where postcss.config.js and the like can read it.
	SetsOwnEnv bool
	// NodeEnv returns process.env.NODE_ENV.
	NodeEnv func(Run) string
	// OthersAreProduction is true if a NODE_ENV such as "staging" counts as production.
	OthersAreProduction bool
}

// An Exposure says how code can get at variables through an object.
type Exposure int

// The exposures, from the least.
const (
	Hidden Exposure = iota
	// ByName gives a variable only to code that names it. The tool itself has no such variable,
	// so a package that takes the whole object must not make the values ship.
	ByName
	Whole
)

// A Run is what NODE_ENV can depend on.
type Run struct {
	Mode    string
	Serving bool
	// InShell, InFiles and InModeFiles are the NODE_ENV that the process has, that any of the .env files sets,
	// and that the files named for the mode set.
	InShell, InFiles, InModeFiles string
}

// Env returns the tool's rules for environment variables.
func (t Toolchain) Env() EnvRules {
	own := EnvRules{
		Prefixes: []string{"VUE_APP_", "VITE_"}, ProcessEnv: Whole, ImportMetaEnv: Whole, RelativeBase: "./",
		NodeEnv: nodeEnvByMode, OthersAreProduction: true,
	}
	switch t.Tool {
	case Vite:
		rules := EnvRules{Prefixes: []string{"VITE_"}, Syntax: env.HashEndsValue, ImportMetaEnv: Whole, RelativeBase: "./", NodeEnv: nodeEnvOfVite}
		rules.BaseAsWritten = !t.olderThan(4)
		if t.olderThan(4) {
			rules.NodeEnv = func(r Run) string { return cmp.Or(r.InShell, r.InFiles, r.Mode) }
		}
		return rules
	case VueCLI:
		return EnvRules{
			Prefixes: []string{"VUE_APP_"}, Syntax: env.OneLine, ProcessEnv: Whole, ImportMetaEnv: ByName,
			SetsOwnEnv: true, NodeEnv: nodeEnvOfVueCLI,
		}
	case Webpack:
		own.ProcessEnv = ByName
		own.ImportMetaEnv = ByName
	}
	return own
}

// nodeEnvOfVite goes by the command and not the mode. A file can only ask for development.
func nodeEnvOfVite(r Run) string {
	if r.Serving || r.InFiles == "development" {
		return cmp.Or(r.InShell, "development")
	}
	return cmp.Or(r.InShell, "production")
}

// nodeEnvOfVueCLI ignores the general files, because Vue CLI has set its default by the time it reads them.
func nodeEnvOfVueCLI(r Run) string {
	if r.Mode == "production" || r.Mode == "test" {
		return cmp.Or(r.InShell, r.InModeFiles, r.Mode)
	}
	return cmp.Or(r.InShell, r.InModeFiles, "development")
}

func nodeEnvByMode(r Run) string {
	switch {
	case r.Mode == "development" || r.Mode == "test" || r.Mode == "production":
		return cmp.Or(r.InModeFiles, r.Mode)
	case r.Serving:
		return cmp.Or(r.InModeFiles, "development")
	}
	return cmp.Or(r.InModeFiles, "production")
}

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

// ImportRules say how a tool reads the requests in scripts and the URLs in the page.
type ImportRules struct {
	// DeepRequests lets a variable in import(`./a/${name}.js`) stand for a path with folders.
	// Otherwise it stands for one name.
	DeepRequests bool
	// OpenRequests takes import(`${path}.vue`), which starts with a variable, to mean a file below the importer's folder.
	OpenRequests bool
	// URLVariables says the same of a variable in new URL(`./a/${name}.png`, import.meta.url).
	URLVariables Reach
	// RenamedRequire follows `var load = require`, by which moment finds its locales.
	RenamedRequire bool
	// WebpackComments obeys the comments that choose files and chunks, such as webpackExclude and webpackMode.
	// The comments that leave a request to the browser are obeyed under every tool.
	WebpackComments bool
	// QueriesAreModules makes "./a.png?url" an ES module, which is dropped if unused. Otherwise require gives the URL itself.
	QueriesAreModules bool
	// EmptiesNodeModules gives a package an empty module for any of Node's that has no stand-in installed.
	// Otherwise that is done only for those that can have none, such as fs.
	EmptiesNodeModules bool
	// SheetsExportText makes import css from "./a.css" give the CSS as well as apply it.
	SheetsExportText bool
	// Assets lists the extensions that import as a URL, beyond the images, fonts and media that always do.
	Assets []string
	// RootURLsInTemplates makes <img src="/logo.png"> in a template follow the public path.
	RootURLsInTemplates bool
	// PrefersPublicPage takes public/index.html as the page even if the project has an index.html too.
	PrefersPublicPage bool
	// BundlesPublicPage bundles what a page names even if the page is among the public files.
	BundlesPublicPage bool
}

// A Reach says whether a variable in a computed URL can lead into subfolders.
type Reach uint8

// The reaches, from the narrowest.
const (
	OneName       Reach = iota // never
	WholeSegments              // if it is all that stands between two slashes, or after the last
	AnyPath                    // always
)

// Imports returns the tool's rules.
func (t Toolchain) Imports() ImportRules {
	switch t.Tool {
	case Vite:
		rules := ImportRules{
			QueriesAreModules: true, EmptiesNodeModules: true, SheetsExportText: t.olderThan(5), RootURLsInTemplates: true, BundlesPublicPage: true,
			Assets: strings.Fields(`.jfif .jxl .pjp .pjpeg .txt .webmanifest
				.AVIF .BMP .EOT .ICO .M4A .MOV .MP3 .MP4 .OGG .OTF .PDF .TTF .TXT .WAV .WEBM .WEBP .WOFF .WOFF2`),
		}
		if t.olderThan(6) {
			rules.URLVariables = WholeSegments
		}
		return rules
	case VueCLI, Webpack:
		return ImportRules{
			DeepRequests: true, OpenRequests: true, URLVariables: AnyPath,
			RenamedRequire: true, WebpackComments: true, PrefersPublicPage: t.Tool == VueCLI,
		}
	}
	return ImportRules{DeepRequests: true, WebpackComments: true}
}

// StyleRules are how a tool treats style sheets.
type StyleRules struct {
	// Sheets are its rules for @import, url() and the names of CSS modules.
	Sheets stylesheet.Rules
	// Tools are its rules for Sass and PostCSS.
	Tools preprocess.Hooks
	// PublicURLs says that the url() of a public file gets the public path.
	PublicURLs bool
}

// Styles returns the tool's rules for style sheets.
func (t Toolchain) Styles() StyleRules {
	switch t.Tool {
	case Vite:
		return StyleRules{
			Sheets:     stylesheet.Rules{Imports: stylesheet.ImportsInlined, RootURLs: true, KeepsMissingURLs: true, SingularModuleNames: true},
			Tools:      preprocess.Hooks{PartialURLsFirst: true, StylusURLsFromImporter: true, RootConfigOnly: true},
			PublicURLs: true,
		}
	case VueCLI:
		return StyleRules{
			Sheets: stylesheet.Rules{Imports: stylesheet.ImportsSeparate, RootURLs: !t.olderThan(5)},
			Tools:  preprocess.Hooks{Autoprefixer: true, PackageConfigs: true},
		}
	case Webpack:
		return StyleRules{Sheets: stylesheet.Rules{Imports: stylesheet.ImportsSeparate}, Tools: preprocess.Hooks{PackageConfigs: true}}
	}
	return StyleRules{}
}

// ChunkRules say how a tool runs modules and lays out its output.
type ChunkRules struct {
	// Modules makes each of the project's own scripts an ES module, and so strict, even if it
	// imports and exports nothing. webpack leaves such a script sloppy.
	Modules bool
	// NoCurrentScript makes document.currentScript null, as it is in a module script. Given a script,
	// libraries such as Ace look for their own files beside it.
	NoCurrentScript bool
	// BabelInterop makes the default import of a CommonJS module that is marked __esModule its
	// exports.default under "type": "module" too. webpack follows Node there.
	BabelInterop bool
	// CallableNamespaces makes what require() gives for an ES module callable, if its default export is.
	CallableNamespaces bool
	// PagesFromRoot keeps a page's path from the project's folder, even if it is among the public files.
	PagesFromRoot bool
}

// Chunks returns the tool's rules for running modules.
func (t Toolchain) Chunks() ChunkRules {
	if t.Tool != Vite {
		return ChunkRules{}
	}
	return ChunkRules{Modules: true, NoCurrentScript: true, BabelInterop: true, CallableNamespaces: t.olderThan(8), PagesFromRoot: true}
}

// ServerRules is how a tool's development server passes requests on to other servers.
type ServerRules struct {
	// KeysArePatterns reads every key of the proxy as a regular expression, which may match anywhere in the path.
	KeysArePatterns bool
	// KeysMayBeGlobs reads a key that holds a "*" as a glob.
	KeysMayBeGlobs bool
	// PublicBeforeProxy serves a public file even if a key matches its path.
	PublicBeforeProxy bool

	// ChangeOrigin, Secure and XFwd are the defaults of the options of those names.
	ChangeOrigin, Secure, XFwd bool
	// ShortRuleChangesOrigin turns changeOrigin on for a rule that is written as a string.
	ShortRuleChangesOrigin bool
	// OriginFollowsHost has changeOrigin replace Origin as well as Host.
	OriginFollowsHost bool
}

// Server returns the tool's rules for the development server.
func (t Toolchain) Server() ServerRules {
	switch t.Tool {
	case Vite:
		return ServerRules{Secure: true, ShortRuleChangesOrigin: true}
	case VueCLI:
		return ServerRules{KeysArePatterns: true, PublicBeforeProxy: true, ChangeOrigin: true, XFwd: true}
	case Webpack:
		return ServerRules{KeysMayBeGlobs: true, Secure: true}
	}
	return ServerRules{ChangeOrigin: true, Secure: true, OriginFollowsHost: true}
}
