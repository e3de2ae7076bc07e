// Package aside keeps render functions away from esbuild in a minified build.
//
// They are about half of an app's code, and are generated nearly as short as they can be. All that
// esbuild needs of one is the variables that it reads. So a module gets a stand-in that lists those,
//
//	__esvue_aside(() => [_openBlock, count], "__esvue_key")
//
// and once the bundle is printed the function takes its place, with whatever was printed for each variable.
// A function with any syntax that esbuild might have to lower, replace or refuse goes to esbuild as usual.
package aside

import (
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
)

// callee is the free variable that each stand-in calls.
const callee = "__esvue_aside"

const keyStart = `"__esvue_`

// Functions holds those that have been set aside, for as long as compiled components may be kept.
// The zero value is ready, and safe for concurrent use.
type Functions struct {
	isOn    bool
	hasMaps bool
	rules   rules
	byKey   sync.Map // → *function
}

// A function is minified, and has slots for its variables.
type function struct {
	code string
	// For source maps: where its tokens came from, and the names that the user gave its variables.
	mappings []source.Mapping
	names    []string
}

// Decide is the plugin that looks at the build's options. It must come after any other that changes them.
func (f *Functions) Decide() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) { f.configure(build.InitialOptions) }}
}

// configure sets isOn if nothing but minifying would happen to a render function on its way through esbuild.
func (f *Functions) configure(o *api.BuildOptions) {
	minifies := o.MinifyWhitespace && o.MinifyIdentifiers && o.MinifySyntax
	describes := o.Sourcemap == api.SourceMapInline || o.Sourcemap == api.SourceMapInlineAndExternal || o.Metafile
	alters := o.MangleProps != "" || o.KeepNames || o.LineLimit > 0 || len(o.DropLabels) > 0 || o.Charset == api.CharsetUTF8
	if !minifies || describes || alters {
		return
	}
	f.hasMaps = o.Sourcemap != api.SourceMapNone
	f.rules.isModern = keeps(o, baseSyntax+modernSyntax)
	f.isOn = f.rules.isModern || keeps(o, baseSyntax)
	f.rules.watched = map[string]bool{"require": true, "eval": true, "console": true}
	for name := range o.Define {
		if root, _, isPath := strings.Cut(name, "."); isPath {
			f.rules.watched[root] = true
		}
	}
}

// keeps reports whether the build's browsers know the syntax of a sample.
func keeps(o *api.BuildOptions, sample string) bool {
	if o.Target == api.DefaultTarget && len(o.Engines)+len(o.Supported) == 0 {
		return true
	}
	printed := api.Transform(sample, api.TransformOptions{Target: o.Target, Engines: o.Engines, Supported: o.Supported, MinifyWhitespace: true})
	return string(printed.Code) == sample+"\n"
}

// Samples of the syntax that a function may hold, as esbuild prints them if it need not lower them.
const (
	baseSyntax   = "let a=({b,c:[d]},e=1)=>({b,[d]:`${e}`});const f=a;"
	modernSyntax = "((...g)=>({...g?.b??[...g]}))(...c);"
)

// SetAside takes a function expression whose syntax has been checked, and returns the expression
// to write in its place. It reports false if esbuild must see the function.
func (f *Functions) SetAside(code string, mapped func() source.Text) (standIn string, ok bool) {
	if !f.isOn {
		return "", false
	}
	text := source.Text{Code: code}
	if f.hasMaps {
		text = mapped()
	}
	short, free, ok := f.rules.minify(text)
	if !ok {
		return "", false
	}
	// The key tells the content, so the hashes in esbuild's names of files still do.
	sum := xxhash.Sum64String(short.code)
	if origin, _ := text.Origin(0); origin != nil { // the same code may come from several places
		sum ^= xxhash.Sum64String(origin.Content)
	}
	key := keyStart + strconv.FormatUint(sum, 36) + `"`
	f.byKey.Store(key, short)
	// esbuild moves no value into a function, so it prints for each variable what it would have in this one.
	return "/* @__PURE__ */ " + callee + "(()=>[" + strings.Join(free, ",") + "]," + key + ")", true
}
