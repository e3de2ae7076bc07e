package script

import "github.com/esvue/esvue/plugin/internal/script/old"

// The entry points from before the split, until their callers have moved.
type (
	Setup      = old.Setup      // see vue2/setup
	SetupInput = old.SetupInput // see vue2/setup
	TypeCache  = old.TypeCache  // see tstype
)

// The entry points from before the split, until their callers have moved.
var (
	ParseSetup = old.ParseSetup
	CompileJSX = old.CompileJSX
	JSXRuntime = old.JSXRuntime
)
