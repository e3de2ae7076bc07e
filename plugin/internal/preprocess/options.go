package preprocess

// Options are the user's settings. plugin.PreprocessOptions documents them.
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

// The parts of Options. Each has the fields of its public namesake, which is converted to it.
type (
	SassOptions struct{ AdditionalData string }
	LessOptions struct {
		AdditionalData         string
		GlobalVars, ModifyVars map[string]string
		JavascriptEnabled      bool
		Math                   string
	}
	StylusOptions struct {
		AdditionalData string
		Import         []string
		Define         map[string]any
		Use            []string
	}
	PugOptions struct {
		Basedir string         `json:"basedir"`
		Data    map[string]any `json:"data"`
	}
	PostCSSOptions struct {
		Config string
		Off    bool
	}
	ModuleOptions struct{ LocalsConvention string }
)
