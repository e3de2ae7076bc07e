package plugin

import (
	"errors"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/sfc"
)

// Options configures the plugin. The zero value behaves as Vue's own loaders do with no options.
type Options struct {
	// Mode is "production" or "development". When empty, a build is for production if it
	// defines process.env.NODE_ENV as "production" or, with no such definition, minifies.
	Mode string `json:"-"`

	// Vue is the version to compile for, such as "2.7" or "3.5". When empty, it is that of the package
	// that "vue" resolves to in the project. A build whose Vue is external and not installed needs it.
	Vue string `json:"vue"`

	// Compiler holds the template compiler's Whitespace, Delimiters and Comments, and for Vue 2 NoOptimize
	// and the hooks. Its other fields differ between components, and it is an error to set them.
	Compiler compiler.Options `json:"compilerOptions"`

	// CustomElements lists the tags that are not components, for Vue 3. A name that ends in "*" is a prefix.
	CustomElements []string `json:"customElements"`

	// GlobalTypeFiles name the files whose global types defineProps and defineEmits can use in every
	// component, for Vue 3. Relative paths start at the project's root.
	GlobalTypeFiles []string `json:"globalTypeFiles"`

	// JSX holds the settings for Vue 3's JSX.
	JSX JSXOptions `json:"jsx"`

	// TransformAssetURLs lists, by tag, the attributes whose relative URLs are bundled.
	// An entry replaces the default for its tag, and the tag "*" stands for all.
	TransformAssetURLs map[string][]string `json:"transformAssetUrls"`

	// ExposeFilename keeps each component's base name in __file in production builds.
	ExposeFilename bool `json:"exposeFilename"`

	// Server builds components for Vue's server renderer.
	// When nil, it is true if the build's platform is Node.
	Server *bool `json:"server"`

	// NoOptimizeSSR makes Vue 2's server builds render virtual nodes instead of joining strings.
	NoOptimizeSSR bool `json:"noOptimizeSSR"`

	// InjectStyles puts styles in the JavaScript, which adds them to the document when it runs.
	InjectStyles bool `json:"injectStyles"`

	// ShadowMode puts the styles of components in the JavaScript, for a shadow root. With Vue 3 every
	// component is then like a .ce.vue file. With Vue 2 the root instance needs a shadowRoot option.
	ShadowMode bool `json:"shadowMode"`

	// ReadComponent, if set, returns the text of each .vue file in place of os.ReadFile, so a tool can edit
	// or supply it. It is called on each build, from several goroutines at once.
	ReadComponent func(path string) ([]byte, error) `json:"-"`

	// CustomBlocks holds a handler for each tag. <i18n> has one unless it is given here,
	// and blocks with no handler are ignored.
	CustomBlocks map[string]BlockHandler `json:"-"`

	// Preprocess configures Sass, Less, Stylus, Pug, PostCSS and their disk cache.
	Preprocess PreprocessOptions `json:"preprocess"`
}

// JSXOptions are the counterparts of @vue/babel-plugin-jsx's options.
type JSXOptions struct {
	// TransformOn reads on={{ click: f }} as onClick={f}.
	TransformOn bool `json:"transformOn"`
	// NoMergeProps lets a later class, style or listener replace an earlier one, not join it.
	NoMergeProps bool `json:"noMergeProps"`
	// NoObjectSlots takes a component's only child as content, even if it is an object of slots.
	NoObjectSlots bool `json:"noObjectSlots"`
}

// A BlockHandler turns a custom block into a module. If the module's default export is a
// function, it is called with the component in Vue 3, and with { exports, options } in Vue 2.
// A handler may be called from several goroutines at once.
type BlockHandler func(block CustomBlock) (BlockModule, error)

// A CustomBlock is the input of a BlockHandler.
type CustomBlock struct {
	*sfc.Block
	Path string // of the .vue file
	Text string // the block's content without its indentation, or the file that its src names
}

// A BlockModule is the output of a BlockHandler. Its imports resolve from the .vue file.
type BlockModule struct {
	Contents string
	Loader   api.Loader // JavaScript if not set
}

// checkOptions returns why the options of the plugin or of the build cannot work, or nil.
func (s *session) checkOptions() error {
	mode, c := s.options.Mode, s.options.Compiler
	switch {
	case !s.build.InitialOptions.Bundle:
		return errors.New("a component is several modules, so the build needs Bundle: true")
	case mode != "" && mode != "production" && mode != "development":
		return errors.New(`Options.Mode must be "production", "development" or empty`)
	case c.Module || c.Functional || c.TypeScript || c.Setup != nil || c.Server || c.UniqueKeys || c.ScopeID != "":
		return errors.New("the plugin sets Module, Functional, TypeScript, Setup, Server, UniqueKeys and ScopeID for each component: leave them out of Options.Compiler")
	}
	return nil
}
