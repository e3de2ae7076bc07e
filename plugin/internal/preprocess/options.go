package preprocess

import (
	"os"
	"path/filepath"

	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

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

// Store returns the part of the disk cache that has a name, or nil if there is no disk cache.
func (o Options) Store(root, name string) *cache.Store {
	const limit = 256 << 20
	dir, err := os.UserCacheDir()
	switch {
	case o.NoCache:
		return nil
	case o.CacheDir != "":
		return &cache.Store{Dir: filepath.Join(paths.Absolute(root, o.CacheDir), name), Limit: limit}
	case err != nil:
		return nil
	}
	return &cache.Store{Dir: filepath.Join(dir, "esvue", name), Limit: limit}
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
