package compiler

import (
	"fmt"
	"slices"
)

// Options configures the compiler. The zero value is vue-template-compiler's default.
type Options struct {
	Whitespace Whitespace `json:"whitespace"`
	Delimiters [2]string  `json:"delimiters"` // of interpolations; "{{" and "}}" if either is empty
	Comments   bool       `json:"comments"`   // keep HTML comments in the output
	NoOptimize bool       `json:"noOptimize"` // do not hoist static trees

	// Hooks see each element as it is parsed, like Vue's compiler modules.
	Hooks []Hook `json:"-"`
	// Directives are compiled away, by name without "v-", like Vue's compile-time directives.
	Directives map[string]DirectiveHook `json:"-"`

	// Module selects code that is valid in strict mode, and so in a module: names are read
	// from _vm, and there is no with(this).
	Module bool `json:"-"`
	// Functional is for functional components. With Module, the functions take (_c, _vm).
	Functional bool `json:"-"`
	// TypeScript allows type syntax in expressions, and erases it.
	TypeScript bool `json:"-"`
	// UniqueKeys leaves out a binding that a later one of the same name overrides, as v-model does :checked.
	// Vue writes both, and bundlers warn of the duplicate key.
	UniqueKeys bool `json:"-"`
	// Setup tells which names a <script setup> block declares. It needs Module.
	Setup func(name string) SetupBinding `json:"-"`

	// Server selects code for vue-server-renderer that joins strings where it can, as ssrCompile does.
	Server bool `json:"-"`
	// ScopeID, such as "data-v-1a2b3c4d", is the attribute that Server adds to those strings.
	ScopeID string `json:"-"`
}

// Whitespace says what becomes of white space outside <pre>.
type Whitespace uint8

// The modes. In each, white space at the start and the end of an element is dropped if there is no text beside it.
const (
	WhitespaceDefault  Whitespace = iota // the same as WhitespacePreserve
	WhitespacePreserve                   // white space between tags becomes one space
	WhitespaceCondense                   // it is dropped if it holds a line break, and runs in text become one space
	WhitespaceRemove                     // it is dropped: Vue's preserveWhitespace: false
)

var whitespaceNames = []string{"", "preserve", "condense", "remove"}

// UnmarshalText reads "preserve", "condense" or "remove".
func (w *Whitespace) UnmarshalText(text []byte) error {
	index := slices.Index(whitespaceNames, string(text))
	if index < 0 {
		return fmt.Errorf(`whitespace must be "preserve", "condense" or "remove", not %q`, text)
	}
	*w = Whitespace(index)
	return nil
}

// A SetupBinding says how a <script setup> block declares a name.
type SetupBinding uint8

// A tag resolves to an import before it resolves to a local of a similar name.
const (
	SetupNone SetupBinding = iota
	SetupLocal
	SetupImport
)

// A Hook changes elements. Either function may be nil. An error is reported at the element.
type Hook struct {
	// Open runs when only Tag, Attrs and Parent are set. What it leaves in Tag and Attrs
	// is compiled as if it had been written there.
	Open func(*Element) error
	// Close runs when the element and its children are complete.
	Close func(*Element) error
	// Pure promises that the functions keep no part of the tree, and do no harm if [Template.Root]
	// runs them again. It lets [Compile] reuse the tree's memory, which saves about a third of its time.
	Pure bool
}

// A DirectiveHook runs on a complete element, and reports whether the directive also has a part at run time.
type DirectiveHook func(*Element, Directive) (keep bool, err error)

func (o *Options) delimiters() (opener, closer string) {
	if o.Delimiters[0] == "" || o.Delimiters[1] == "" {
		return "{{", "}}"
	}
	return o.Delimiters[0], o.Delimiters[1]
}
