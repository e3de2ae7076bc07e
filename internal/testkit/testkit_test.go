package testkit

import (
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestOriginFollowsAMinifiedBuild(t *testing.T) {
	t.Parallel()
	p := NewProject(t, Txtar(`
-- main.js --
import './src/greet.js'
-- src/greet.js --
// The emoji is two UTF-16 units wide.
console.log('😀', window.greeting, 1)
`))
	out := p.Build(api.BuildOptions{
		EntryPoints: []string{"main.js"}, MinifyWhitespace: true, Sourcemap: api.SourceMapExternal, Charset: api.CharsetUTF8,
	})
	want := Position{File: "src/greet.js", Line: 2, Column: 18}
	if got := Origin(t, out.File(".js"), out.File(".js.map"), "window"); got != want {
		t.Errorf("Origin = %v, want %v", got, want)
	}
}
