package plugin

import "github.com/esvue/esvue/plugin/internal/preprocess"

// PreprocessOptions are the settings for each language. The zero value suits most projects.
// Relative paths start at the project's root. docs/preprocessors.md has examples.
type PreprocessOptions struct {
	SCSS    SassOptions      `json:"scss,omitzero"`
	Sass    SassOptions      `json:"sass,omitzero"` // the indented syntax
	Less    LessOptions      `json:"less,omitzero"`
	Stylus  StylusOptions    `json:"stylus,omitzero"`
	Pug     PugOptions       `json:"pug,omitzero"`
	PostCSS PostCSSOptions   `json:"postcss,omitzero"`
	Modules CSSModuleOptions `json:"modules,omitzero"`

	// LoadPaths are folders that Sass, Less and Stylus search for imports.
	LoadPaths []string `json:"loadPaths,omitempty"`

	// CacheDir holds results between runs. The default is esvue/preprocess in os.UserCacheDir.
	CacheDir string `json:"cacheDir,omitempty"`
	// NoCache keeps results in memory only.
	NoCache bool `json:"noCache,omitempty"`
}

// SassOptions are the settings for one of Sass's two syntaxes.
type SassOptions struct {
	// AdditionalData goes before each block and each imported stylesheet, those of packages too.
	AdditionalData string `json:"additionalData,omitempty"`
}

// LessOptions are the settings for Less.
type LessOptions struct {
	// AdditionalData goes before each block and each imported stylesheet.
	AdditionalData string `json:"additionalData,omitempty"`
	// GlobalVars are defaults, which a stylesheet can override.
	GlobalVars map[string]string `json:"globalVars,omitempty"`
	// ModifyVars override the stylesheet's own values.
	ModifyVars map[string]string `json:"modifyVars,omitempty"`
	// JavascriptEnabled allows JavaScript between backticks.
	JavascriptEnabled bool `json:"javascriptEnabled,omitempty"`
	// Math is "always", "parens-division" or "parens". The default is that of the project's Less.
	Math string `json:"math,omitempty"`
}

// StylusOptions are the settings for Stylus.
type StylusOptions struct {
	// AdditionalData goes before each block and each imported stylesheet.
	AdditionalData string `json:"additionalData,omitempty"`
	// Import lists files to import before each block and each imported stylesheet.
	Import []string `json:"import,omitempty"`
	// Define holds global variables.
	Define map[string]any `json:"define,omitempty"`
	// Use names the packages of Stylus plugins, such as "nib".
	Use []string `json:"use,omitempty"`
}

// PugOptions are the settings for Pug templates.
type PugOptions struct {
	// Basedir is where absolute includes start. The default is the project's root.
	Basedir string `json:"basedir,omitempty"`
	// Data holds the variables that a template can read while it is compiled.
	Data map[string]any `json:"data,omitempty"`
}

// PostCSSOptions are the settings for PostCSS.
type PostCSSOptions struct {
	// Config is the config file. The default is the nearest one above each stylesheet.
	Config string `json:"config,omitempty"`
	// Off ignores the project's PostCSS config.
	Off bool `json:"off,omitempty"`
}

// CSSModuleOptions are the settings for CSS modules.
type CSSModuleOptions struct {
	// LocalsConvention says how scripts spell the class .two-part. "camelCase" and "dashes" add twoPart,
	// and "camelCaseOnly" and "dashesOnly" give only that. The two "dashes" leave underscores alone.
	LocalsConvention string `json:"localsConvention,omitempty"`
	// AllFiles makes each imported file outside node_modules a CSS module, whatever its name.
	AllFiles bool `json:"allFiles,omitempty"`
}

func (o PreprocessOptions) forRunner() preprocess.Options {
	return preprocess.Options{
		SCSS: preprocess.SassOptions(o.SCSS), Sass: preprocess.SassOptions(o.Sass), Less: preprocess.LessOptions(o.Less),
		Stylus: preprocess.StylusOptions(o.Stylus), Pug: preprocess.PugOptions(o.Pug), PostCSS: preprocess.PostCSSOptions(o.PostCSS),
		Modules: preprocess.ModuleOptions(o.Modules), LoadPaths: o.LoadPaths, CacheDir: o.CacheDir, NoCache: o.NoCache,
	}
}
