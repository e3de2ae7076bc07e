package vue3

import (
	"fmt"
	"strings"
)

// Options configures the compiler. The zero value gives a production render function that reads every name from the instance.
type Options struct {
	// KeepWhitespace is Vue's whitespace: "preserve". By default white space is condensed.
	KeepWhitespace bool
	// Delimiters enclose interpolations. They are "{{" and "}}" if either is empty.
	Delimiters [2]string
	// Comments keeps HTML comments in the output, as Vue does in development.
	Comments bool
	// CustomElements lists the tags that are not components. A name that ends in "*" is a prefix.
	CustomElements []string
	// TypeScript allows type syntax in expressions. It is erased, so the code is always JavaScript.
	TypeScript bool

	// Development adds what Vue's warnings and hot reload rely on.
	Development bool
	// Version is that of the Vue which will run the code. The zero value is the latest.
	Version Version
	// Server selects ssrRender, which writes strings.
	Server bool
	// Inline selects an arrow function for setup() to return, which reads Bindings as variables.
	Inline bool
	// Filename lets a component refer to itself: in TreeItem.vue, <tree-item> is the component itself.
	Filename string

	// Bindings says what the script declares. A name that is missing is read from the instance.
	Bindings map[string]Binding
	// PropKeys gives the prop that each name of the kind [BindingPropAlias] stands for.
	PropKeys map[string]string
	// ScriptSetup says that Bindings come from <script setup>, so tags and directives may refer to them.
	ScriptSetup bool

	// ScopeID, such as "data-v-1a2b3c4d", is the attribute of scoped styles.
	ScopeID string
	// Slotted says that those styles use :slotted().
	Slotted bool
	// CSSVars is, for Server, an object literal with the variables of v-bind() in styles: { ":--x": (color) }.
	CSSVars string

	// Assets says which URLs in attributes become imports.
	Assets AssetOptions
}

// IsCustomElement reports whether a tag matches [Options.CustomElements].
func (o *Options) IsCustomElement(tag string) bool {
	for _, pattern := range o.CustomElements {
		if prefix, isPrefix := strings.CutSuffix(pattern, "*"); tag == pattern || isPrefix && strings.HasPrefix(tag, prefix) {
			return true
		}
	}
	return false
}

// AssetOptions is Vue's transformAssetUrls. The zero value imports relative URLs in the usual attributes.
type AssetOptions struct {
	// Off leaves every URL as it is.
	Off bool
	// Tags lists the attributes that hold a URL, by tag or by "*" for all tags. Video, source, img, image and use
	// have Vue's defaults unless they are listed. The srcset of img and source always counts.
	Tags map[string][]string
	// Absolute also imports URLs that do not start with ".", "~", "@" or "#", such as "/logo.png".
	Absolute bool
	// Keep, if set, is asked about each path that would be imported. True leaves the URL as it is.
	Keep func(path string) bool
}

// A Version is a release of Vue.
type Version struct{ Major, Minor, Patch int }

// String returns the version as npm writes it.
func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

// before reports whether v is older than 3.minor.patch.
func (v Version) before(minor, patch int) bool {
	return v.Major == 3 && (v.Minor < minor || v.Minor == minor && v.Patch < patch)
}

// A Binding is the kind of a name that the script declares. The comments give Vue's names for them.
type Binding uint8

// The kinds of binding.
const (
	BindingNone      Binding = iota
	BindingData              // data: returned by data()
	BindingProp              // props
	BindingPropAlias         // props-aliased: a prop destructured under another name
	BindingLet               // setup-let: a variable, which may hold a ref
	BindingConst             // setup-const: a constant that is never a ref
	BindingReactive          // setup-reactive-const: the same, but its members may change
	BindingMaybeRef          // setup-maybe-ref: a constant that may be a ref
	BindingRef               // setup-ref: a constant that is a ref
	BindingOption            // options: a computed property, a method or an injection
	BindingLiteral           // literal-const: a constant whose value is a literal
)
