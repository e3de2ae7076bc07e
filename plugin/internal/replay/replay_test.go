//go:build integration && unix

package replay_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/replay"
)

// A fixture is a project in the folder app, whose main.cjs exports the function to call.
type fixture struct {
	*testkit.Project
	t       *testing.T
	options replay.Options
}

var request = node.Request{Function: "run", Script: node.Script{
	Name: "test", Source: `exports.run = async () => String(await require(process.cwd() + '/main.cjs')())`,
}}

func newFixture(t *testing.T, expression, archive string) *fixture {
	t.Helper()
	p := testkit.NewProject(t, testkit.Txtar(archive))
	p.Write("app/main.cjs", "const fs = require('fs')\nmodule.exports = async () => "+expression)
	options := replay.Options{Project: p.Path("app"), Store: &cache.Store{Dir: filepath.Join(t.TempDir(), "replay"), Limit: 1 << 20}}
	options.Dir = options.Project
	return &fixture{p, t, options}
}

// run returns the answer, and whether Node gave it. meanwhile comes between the answer and the end of the build.
func (f *fixture) run(meanwhile ...func()) (answer string, live bool) {
	f.t.Helper()
	process, err := replay.Start(f.options)
	if err != nil {
		f.t.Fatal(err)
	}
	defer process.Close()
	if err := process.Call(request, &answer); err != nil {
		f.t.Fatal(err)
	}
	for _, act := range meanwhile {
		act()
	}
	process.Save(f.Path("app/dist"))
	return answer, process.IsRunning()
}

func (f *fixture) want(stage, want string, wantLive bool) {
	f.t.Helper()
	if got, live := f.run(); got != want || live != wantLive {
		f.t.Errorf("%s: got %q and Node ran: %v; want %q and %v", stage, got, live, want, wantLive)
	}
}

func TestARecordingHoldsUntilWhatWasReadChanges(t *testing.T) {
	t.Parallel()
	const archive = `
-- app/a.txt --
a
-- shared/a.txt --
a
-- shared/deep/index.mjs --
export { default } from '../a.mjs'
-- shared/a.mjs --
export default 'a'
-- app/node_modules/packaged/a.js --
module.exports = 'a'
-- app/.git/HEAD --
a
`
	for _, c := range []struct{ expression, file, content, before, after string }{
		{"fs.readFileSync('a.txt')", "app/a.txt", "b\n", "a\n", "b\n"},
		{"fs.readFileSync('.git/HEAD')", "app/.git/HEAD", "b\n", "a\n", "b\n"},
		{"fs.promises.readFile('../shared/a.txt')", "shared/a.txt", "b\n", "a\n", "b\n"},
		{"(await import('node:fs/promises')).readFile('../shared/a.txt')", "shared/a.txt", "b\n", "a\n", "b\n"},
		{"(await fs.promises.open('../shared/a.txt')).readFile()", "shared/a.txt", "b\n", "a\n", "b\n"},
		{"new Promise(done => fs.createReadStream('../shared/a.txt').on('data', done))", "shared/a.txt", "b\n", "a\n", "b\n"},
		{"fs.statSync('../shared/a.txt').size", "shared/a.txt", "bb\n", "2", "3"},
		{"fs.existsSync('../shared/new')", "shared/new", "", "false", "true"},
		{"fs.promises.readFile('../shared/new').catch(() => 'none')", "shared/new", "b", "none", "b"},
		{"fs.readdirSync('../shared').length", "shared/new", "", "3", "4"},
		{"fs.readdirSync('../shared', { recursive: true }).length", "shared/deep/new", "", "4", "5"},
		{"(await import('../shared/a.mjs')).default", "shared/a.mjs", "export default 'b'\n", "a", "b"},
		{"(await import('../shared/deep/index.mjs')).default", "shared/a.mjs", "export default 'b'\n", "a", "b"},
		{"(process.features.require_module ? require('../shared/deep/index.mjs') : await import('../shared/a.mjs')).default", "shared/a.mjs", "export default 'b'\n", "a", "b"},
		{"(fs.globSync?.('*', { cwd: '../shared' }) ?? fs.readdirSync('../shared')).length", "shared/new", "", "3", "4"},
		{"{ try { return require('../shared/new') } catch { return 'none' } }", "shared/new.json", `"b"`, "none", "b"},
		{"require('packaged/a')", "app/node_modules/packaged/a.js", "module.exports = 'bb'\n", "a", "bb"},
		{"{ try { return require('./local') } catch { return 'none' } }", "app/local.json", `"b"`, "none", "b"},
		{"{ try { return require('optional') } catch { return 'none' } }", "app/node_modules/optional/index.js", "module.exports = 'b'", "none", "b"},
		{"{ fs.writeFileSync('made.txt', 'a'); return 1 }", "app/made.txt", "b", "1", "1"},
		{"{ fs.copyFileSync('../shared/a.txt', 'copy.txt'); return 1 }", "shared/a.txt", "b\n", "1", "1"},
	} {
		t.Run(c.expression, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, c.expression, archive)
			f.want("cold", c.before, true)
			f.Write("app/dist/index.html", "")
			f.Write("unread.txt", "")
			f.want("unchanged", c.before, false)
			old, _ := os.Stat(f.Path(c.file))
			f.Write(c.file, c.content)
			if old != nil { // as when an archive is unpacked
				if err := os.Chtimes(f.Path(c.file), old.ModTime(), old.ModTime()); err != nil {
					t.Fatal(err)
				}
			}
			f.want("changed", c.after, true)
		})
	}
}

func TestWhatCannotBeRepeatedIsNotRecorded(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	everywhere := []string{
		"require('child_process').execSync('true')",
		"require('util').promisify(require('child_process').execFile)('true')",
		"(await fetch(" + strconv.Quote(server.URL) + ")).status",
		"Date.now()", "+new Date()", "Date()", "Math.floor(Date.now() / 1000)", "Date.now().toString(36)",
		"new Date().toISOString()", "new Date().getHours()", "new Intl.DateTimeFormat().format()",
		"require('crypto').createHash('md5').update(String(Date.now())).digest('hex')",
		"Math.random() < 2", "require('crypto').randomUUID()", "crypto.getRandomValues(new Uint8Array(1))",
		"fs.appendFileSync('log', '.')",
		"fs.writeFileSync('count', fs.readFileSync('count') + '.')",
		"fs.writeFileSync('built', String(Date.now()))",
	}
	packages := map[string]string{
		"as it loads":       "const id = Math.random().toString(36).slice(2); module.exports = () => id",
		"bytes as it loads": "const id = require('crypto').randomBytes(8).toString('hex'); module.exports = () => id",
	}
	for _, expression := range everywhere {
		packages[expression] = "const fs = require('fs'); module.exports = async () => " + expression
	}
	check := func(name, expression, packaged string) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, expression, "-- app/count --\n-- app/node_modules/packaged/index.js --\n"+packaged)
			f.run()
			if process, _ := replay.Start(f.options); process.IsRunning() {
				process.Close()
			} else {
				t.Error("it was recorded")
			}
		})
	}
	for name, code := range packages {
		check("a package: "+name, "require('packaged')()", code)
	}
	for _, expression := range []string{"Date.now() % 1000", "new Date().getFullYear()", "Math.random() < 2", "new (require('worker_threads').Worker)('', { eval: true }).threadId"} {
		check("the project: "+expression, expression, "")
	}
}

func TestWhatLeavesNoMarkIsRecorded(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "require('packaged')()", `
-- app/types.d.ts --
-- app/node_modules/packaged/index.js --
const fs = require('fs')
const unique = '\0' + Math.random()
module.exports = () => {
  const start = Date.now()
  const name = require('crypto').randomUUID() + start
  fs.writeFileSync(name, unique)
  fs.unlinkSync(name)
  fs.writeFileSync('types.d.ts', fs.readFileSync('types.d.ts') + '.')
  fs.existsSync('node_modules/.cache') || fs.mkdirSync('node_modules/.cache')
  return [new Date(0).toISOString(), new Date().constructor === Date, new Date().getFullYear() > 0]
}
`)
	f.want("cold", "1970-01-01T00:00:00.000Z,true,true", true)
	f.want("unchanged", "1970-01-01T00:00:00.000Z,true,true", false)
}

func TestAnEditDuringTheBuildIsNotMissed(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"app/a.txt", "shared/a.txt"} {
		f := newFixture(t, "fs.readFileSync('../"+name+"')", "-- "+name+" --\na\n")
		f.run(func() { f.Write(name, "b\n") })
		f.want(name, "b\n", true)
	}
	f := newFixture(t, "fs.existsSync('a.txt')", "-- app/a.txt --\n")
	f.run(func() { _ = os.Remove(f.Path("app/a.txt")) })
	f.want("removed", "false", true)
}

func TestAnUnreadFileCountsOnlyIfNativeCodeMayHaveReadIt(t *testing.T) {
	t.Parallel()
	for expression, isUnseen := range map[string]bool{"1": false, "{ try { process.dlopen({}, 'scanner.node') } catch {}; return 1 }": true} {
		f := newFixture(t, expression, "-- app/a.txt --\n")
		f.want("cold", "1", true)
		f.want("unchanged", "1", false)
		f.Write("app/a.txt", "edited")
		f.want("edited", "1", isUnseen)
	}
}

func TestAProjectInsideItsOutputFolderIsNotRecorded(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "1", "-- app/dist/inner/a.txt --\n")
	f.options.Project = f.Path("app/dist/inner")
	f.run()
	f.want("unchanged", "1", true)
}

func TestVariablesCount(t *testing.T) {
	f := newFixture(t, "({ ...process.env }).FLAVOUR", "")
	f.want("cold", "undefined", true)
	t.Setenv("FLAVOUR", "a")
	f.want("set", "a", true)
	t.Setenv("OLDPWD", "/")
	f.want("after cd", "a", false)
}

func TestAnotherQuestionIsAMiss(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "1", "")
	f.run()
	process, err := replay.Start(f.options)
	if err != nil {
		t.Fatal(err)
	}
	if err := process.CallWith("other", request, nil); !errors.Is(err, replay.ErrNotRecorded) || !process.Missed() {
		t.Errorf("got %v", err)
	}
}
