package preprocess

// Options are the user's settings. plugin.PreprocessOptions documents them.
// Each part has the fields of its public namesake, which is converted to it.
type Options struct {
	SCSS, Sass SassOptions
	Less       LessOptions
	Stylus     StylusOptions
	Pug        PugOptions
	PostCSS    PostCSSOptions
	Modules    ModuleOptions
	LoadPaths  []string
	CacheDir   string
	NoCache    bool
}

// SassOptions are the settings for one of Sass's syntaxes.
type SassOptions struct{ AdditionalData string }

// LessOptions are the settings for Less.
type LessOptions struct {
	AdditionalData         string
	GlobalVars, ModifyVars map[string]string
	JavascriptEnabled      bool
	Math                   string
}

// StylusOptions are the settings for Stylus.
type StylusOptions struct {
	AdditionalData string
	Import         []string
	Define         map[string]any
	Use            []string
}

// PugOptions are the settings for Pug, as js/pug.js reads them.
type PugOptions struct {
	Basedir string         `json:"basedir"`
	Data    map[string]any `json:"data"`
}

// PostCSSOptions are the settings for PostCSS.
type PostCSSOptions struct {
	Config string
	Off    bool
}

// ModuleOptions are the settings for CSS modules.
type ModuleOptions struct {
	LocalsConvention string
	AllFiles         bool
}
