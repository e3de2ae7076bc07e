//go:build integration

package testkit

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

// patience bounds every wait. It is long because only a failing test uses it up.
const patience = time.Minute

//go:embed component.js
var componentRunner string

// LinkPackages makes the npm packages of testdata/package.json the project's own, apart
// from any that it already has. Given names, it links just those. It returns p.
func (p *Project) LinkPackages(names ...string) *Project {
	p.t.Helper()
	return p.LinkPackagesOf("testdata", names...)
}

// LinkPackagesOf is LinkPackages for another folder of the repository, such as testdata/vue3.
func (p *Project) LinkPackagesOf(folder string, names ...string) *Project {
	p.t.Helper()
	installed := RepoPath(folder + "/node_modules")
	if len(names) == 0 {
		names = packagesIn(installed)
	}
	if len(names) == 0 {
		p.t.Fatal("the npm packages are not installed: run make deps")
	}
	// One link for each package, so that a test may add packages without touching the shared folder.
	for _, name := range names {
		_, err := os.Stat(filepath.Join(installed, name))
		check(p.t, err)
		link := filepath.Join(p.Dir, "node_modules", name)
		check(p.t, os.MkdirAll(filepath.Dir(link), 0o755))
		if err := os.Symlink(filepath.Join(installed, name), link); !os.IsExist(err) {
			check(p.t, err)
		}
	}
	return p
}

func packagesIn(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(dir) // a missing folder holds no packages
	for _, entry := range entries {
		switch name := entry.Name(); name[0] {
		case '.':
		case '@':
			for _, inner := range packagesIn(filepath.Join(dir, name)) {
				names = append(names, filepath.Join(name, inner))
			}
		default:
			names = append(names, name)
		}
	}
	return names
}

// Node runs a CommonJS script in the project's folder and returns what it printed, less the
// last newline. The script can require the packages in testdata. It must exit with 0.
func (p *Project) Node(script string) string {
	p.t.Helper()
	out, err := p.node(script)
	check(p.t, err)
	return out
}

func (p *Project) node(script string) (string, error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "node", "--input-type=commonjs", "-")
	cmd.Dir = p.Dir
	cmd.Stdin = strings.NewReader(script)
	cmd.Stderr = &stderr
	// Vue gives warnings only outside production.
	cmd.Env = append(cmd.Environ(), "NODE_PATH="+RepoPath("testdata/node_modules"), "NODE_ENV=development")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("node: %w\n%s%s", err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// A Component is a module whose default export is a Vue component.
// Its methods fail the test on any Vue warning, Vue error or exception.
type Component struct {
	Output

	project *Project
	code    string
}

// LinkVue3 makes a minor version of Vue 3, such as "3.4", the project's Vue, beside the other packages of testdata/vue3.
func (p *Project) LinkVue3(version string) *Project {
	p.t.Helper()
	name := "vue"
	if version != Vue3Versions[len(Vue3Versions)-1] {
		name += "-" + version
	}
	check(p.t, os.MkdirAll(p.Path("node_modules"), 0o755))
	check(p.t, os.Symlink(RepoPath("testdata/vue3/node_modules/"+name), p.Path("node_modules/vue")))
	return p.LinkPackagesOf("testdata/vue3")
}

// Vue3Versions are the minor versions that LinkVue3 has, oldest first.
var Vue3Versions = []string{"3.3", "3.4", "3.5"}

// Vue3Component builds entry together with the project's Vue 3, in the build that an application gets.
// In the steps of Mount, Vue is the package's namespace and vm is the component's public instance.
func (p *Project) Vue3Component(entry string, options api.BuildOptions) *Component {
	p.t.Helper()
	options.EntryPoints = nil
	options.Stdin = &api.StdinOptions{ResolveDir: p.Dir, Contents: fmt.Sprintf(
		`export * from %[1]q; export { default } from %[1]q; export * as Vue3 from "vue"; export { renderToString } from "vue/server-renderer"`, "./"+entry)}
	options.Format = api.FormatCommonJS
	output := p.Build(options)
	return &Component{Output: output, project: p, code: output.File(".js")}
}

// Component builds entry as CommonJS for Vue 2, which is left out.
func (p *Project) Component(entry string, options api.BuildOptions) *Component {
	p.t.Helper()
	options.EntryPoints = []string{entry}
	options.Format = api.FormatCommonJS
	options.External = append([]string{"vue"}, options.External...)
	output := p.Build(options)
	return &Component{Output: output, project: p, code: output.File(".js")}
}

// ComponentFromCode takes a CommonJS module that is already built.
func (p *Project) ComponentFromCode(code string) *Component {
	return &Component{Output: Output{t: p.t}, project: p, code: code}
}

// Render returns the HTML from Vue's server renderer, less the data-server-rendered mark of Vue 2.
func (c *Component) Render() string {
	c.t.Helper()
	out, err := c.run(false, "")
	check(c.t, err)
	return out
}

// Mount mounts the component in jsdom, runs steps as the body of an async function, and returns
// what that returns: a string as it is, another value as JSON, and for none the component's HTML.
//
// The steps can use vm (the instance), exports (the module's), Vue, window, document, $(selector),
// html(), and these, which wait for the update: tick(), click(selector), type(selector, text).
func (c *Component) Mount(steps string) string {
	c.t.Helper()
	out, err := c.run(true, steps)
	check(c.t, err)
	return out
}

func (c *Component) run(mount bool, steps string) (string, error) {
	job, err := json.Marshal(map[string]any{"code": c.code, "mount": mount, "steps": steps})
	if err != nil {
		return "", fmt.Errorf("describing the job: %w", err)
	}
	return c.project.node(fmt.Sprintf("%s\nmodule.exports(%s)", componentRunner, job))
}
