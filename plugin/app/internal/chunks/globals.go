package chunks

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

// Globals is a module whose exports stand for global names, such as "process.cwd".
//
// esbuild's Inject makes every module import it, which is a fifteenth of a large build's time.
// So each name is defined as a placeholder instead, and only a module that has one needs the module.
type Globals struct {
	Request string // as it is in Inject
	Names   []string
}

const (
	globalsRequest = "esvue-app:globals"
	globalPrefix   = "__esvue_global"
	globalsFile    = "node_modules/.esvue/app.globals" // gives the exports when it is called; there is no such file
)

// loaderGlobals are the free variables of webpack that the loader holds.
var loaderGlobals = map[string]string{"__webpack_public_path__": "publicPath", "__webpack_nonce__": "nonce"}

func (g Globals) replaceInject(o *api.BuildOptions) {
	if g.Request == "" {
		return
	}
	o.Inject = slices.DeleteFunc(slices.Clone(o.Inject), func(request string) bool { return request == g.Request })
	defined := map[string]string{}
	for i, name := range g.Names {
		defined[name] = globalPrefix + strconv.Itoa(i)
	}
	maps.Copy(defined, o.Define)
	o.Define = defined
}

// rewriteGlobal replaces the use of a free variable, if it is one that we supply.
func (p *program) rewriteGlobal(m *module, use variables.Use) {
	name := m.Variables[use.Variable].Name
	var text string
	if field, ok := loaderGlobals[name]; ok {
		text = runtimeMark + "." + field
	}
	number, isGlobal := strings.CutPrefix(name, globalPrefix)
	if index, err := strconv.Atoi(number); isGlobal && err == nil && index < len(p.Globals.Names) {
		globals := p.byName[globalsFile]
		m.needs = append(m.needs, globals)
		text = runtimeMark + ".values." + globals.key + "()[" + source.Quote(p.Globals.Names[index]) + "]"
	}
	switch {
	case text == "":
		return
	case use.Form == variables.Shorthand:
		text = name + ":" + text
	case use.Form == variables.Constructor:
		text = "(" + text + ")"
	}
	m.replace(int(use.Start), m.End(use), text)
}
