package component

import (
	"io/fs"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A Target holds all that is particular to one major version of Vue. It is safe for concurrent use.
type Target interface {
	// Compile reads the blocks of b and writes its modules.
	Compile(b *Builder)
	// CompileJSX turns the JSX of a script into calls of this Vue, and reports whether there was any.
	CompileJSX(script source.Text, dialect js.Dialect) (compiled source.Text, changed bool, err error)
	// MessagesModule returns the module of an <i18n> block, given its messages as a JavaScript literal.
	// The locale is empty if the messages are keyed by locale.
	MessagesModule(locale, messages string, global bool) string
	// Runtime returns what the generated code needs of the build around it.
	Runtime() Runtime
	// HotClient returns the scripts that update components in a running page, starting at index.js.
	HotClient() fs.FS
}

// Runtime is what a target's code needs of the build around it.
type Runtime struct {
	// Builtins holds the modules that generated code imports as "esvue:NAME".
	Builtins map[string]string
	// StandIns names the built-in modules that take the place of packages in an application, by package.
	StandIns map[string]string
	// Packages are those that Vue is made of. A require() of one gets the build that an import would.
	Packages []string
	// Scoping says how selectors get the scope ID, so that they match what this Vue renders.
	Scoping style.Scoping
	// Defines holds the values of Vue's compile-time flags, for a build that does not set them.
	Defines map[string]string
	// InstancesAddStyles says that each instance adds its styles to the server's render context
	// or to its shadow root, so that they must be in the JavaScript.
	InstancesAddStyles bool
}

// RequiredVue names the built-in module that require("vue") loads, if the target has one.
const RequiredVue = "vue-commonjs"

// RuntimeImport is the request for the built-in module that main modules call.
const RuntimeImport = "esvue:component"

// ScriptName is the name that a main module gives to the script's default export.
const ScriptName = "__script"
