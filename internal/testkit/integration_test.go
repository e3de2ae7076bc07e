//go:build integration

package testkit

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestComponent(t *testing.T) {
	t.Parallel()
	counter := NewProject(t, Files{"counter.js": `export default {
		data: () => ({ n: 0 }),
		render(h) { return h('button', { on: { click: () => this.n++ } }, this.n) },
	}`}).Component("counter.js", api.BuildOptions{})

	if got, want := counter.Render(), "<button>0</button>"; got != want {
		t.Errorf("Render = %s, want %s", got, want)
	}
	if got, want := counter.Mount(`await click('button'); return [vm.n, html()]`), `[1,"<button>1</button>"]`; got != want {
		t.Errorf("Mount = %s, want %s", got, want)
	}
}

func TestComponentFailsOnAVueWarning(t *testing.T) {
	t.Parallel()
	component := NewProject(t, nil).ComponentFromCode(
		`exports.default = { props: { size: { required: true } }, render: h => h('p') }`)
	for _, mount := range []bool{false, true} {
		if _, err := component.run(mount, ""); err == nil || !strings.Contains(err.Error(), "Missing required prop") {
			t.Errorf("with mount = %v, the error is %v", mount, err)
		}
	}
}

func TestLinkPackagesKeepsTheProjectsOwn(t *testing.T) {
	t.Parallel()
	p := NewProject(t, Files{"node_modules/pug/index.js": `module.exports = 'own'`}).LinkPackages()
	got := p.Node(`console.log(require('./node_modules/pug'), require('./node_modules/vue').version)`)
	if want := "own 2.7.16"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTabCollectsErrors(t *testing.T) {
	t.Parallel()
	p := NewProject(t, Files{"index.html": `<img src="gone.png">
		<button onclick="console.error('logged'); this.textContent = 'done'; thrown()">go</button>`})
	tab := Open(t, Serve(t, p.Dir))
	tab.Click("button")
	tab.WaitText("button", "done")

	got := strings.Join(tab.TakeErrors(), "\n")
	for _, want := range []string{"gone.png", "logged", "thrown is not defined"} {
		if !strings.Contains(got, want) {
			t.Errorf("the errors lack %q:\n%s", want, got)
		}
	}
}
