package app

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/browsers"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/env"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/replay"
)

// A project is what the configuration files in a folder say. It does not change once loaded:
// when one of configFiles does, the project is loaded again.
type project struct {
	options Options
	// given holds what Options.Esbuild sets when it is handed no defaults.
	given api.BuildOptions
	dir   string // the project's folder: absolute, with links resolved as esbuild resolves them
	root  string // the same, unless the settings name another
	mode  string

	pkg       toolchain.Manifest
	toolchain toolchain.Toolchain
	command   toolchain.Command // the build script's call of the tool, if this build stands for it
	settings  Settings
	file      settingsFile // as it was written
	// writtenBase is the public path as the settings give it, which may lack its last slash.
	writtenBase string
	// serverPath is the public path if it holds a template action, which only the page can carry.
	serverPath string

	variables env.Env
	env       map[string]string // what the page may show: the public variables, NODE_ENV, MODE and BASE_URL
	resolution
	browsers []string         // browserslist queries
	loaders  api.BuildOptions // holds Loader and Drop

	configFiles []string        // every path that was looked for, found or not
	configNode  *replay.Process // has run the tool's config, and may go on to run its plugins
	warnings    []api.Message
}

// loadProject reads a project's configuration. The error is an *Error.
func loadProject(options Options) (*project, error) {
	p := &project{options: options}
	for _, step := range []func() error{p.readPackage, p.readSettings, p.readResolution, p.readLoaders, p.readBrowsers} {
		if err := step(); err != nil {
			return p, failure(p.root, err)
		}
	}
	return p, nil
}

// readPackage finds the project's folder, its tool and the mode.
func (p *project) readPackage() error {
	dir, err := filepath.Abs(p.options.Dir)
	if err != nil {
		return err
	}
	p.root, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	p.dir = p.root
	p.given = api.BuildOptions{AbsWorkingDir: p.root, Bundle: true, Alias: map[string]string{}, Define: map[string]string{}}
	if p.options.Esbuild != nil {
		p.options.Esbuild(&p.given)
	}

	file, err := p.readNearest("package.json")
	if file != nil {
		err = jsonfile.Decode(file.Text(), &p.pkg)
	}
	p.toolchain, p.command = toolchain.Detect(p.root, p.pkg)
	scriptMode := cmp.Or(p.command.Mode(), "production")
	p.mode = cmp.Or(p.options.Mode, scriptMode)
	if p.options.serving || p.mode != scriptMode {
		p.command.Env = nil
	}
	return err
}

// isApp reports whether the build is of the application, and not of entry points that the host names.
func (p *project) isApp() bool {
	return len(p.given.EntryPoints)+len(p.given.EntryPointsAdvanced) == 0 && p.given.Stdin == nil
}

func (p *project) readBrowsers() (err error) {
	p.browsers = p.settings.Browserslist
	if p.browsers == nil {
		p.browsers, err = browsers.Find(p.root, p.toolEnv(), p.readConfig)
	}
	return err
}

// path makes a path from the settings absolute.
func (p *project) path(name string) string {
	return filepath.Clean(paths.Absolute(p.root, name))
}

// readConfig reads a configuration file. It returns nil if there is none.
func (p *project) readConfig(name string) (*source.File, error) {
	path := p.path(name)
	p.configFiles = append(p.configFiles, path)
	return readIfThere(path)
}

func readIfThere(path string) (*source.File, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil, nil
	}
	return disk.ReadFile(path)
}

// readNearest reads the configuration file in the root that has the first of the names, or else the nearest above it.
func (p *project) readNearest(names ...string) (*source.File, error) {
	for dir := range paths.Ancestors(p.root) {
		for _, name := range names {
			if file, err := p.readConfig(filepath.Join(dir, name)); file != nil || err != nil {
				return file, err
			}
		}
	}
	return nil, nil
}

// firstFile returns the first of the names that is a file in the project, or "".
func (p *project) firstFile(names ...string) string {
	for _, name := range names {
		if paths.IsFile(p.path(name)) {
			return name
		}
	}
	return ""
}

// publicFile returns the public file that has a URL path below the output folder's, or "".
func (p *project) publicFile(name string) string {
	if name, ok := strings.CutPrefix(path.Clean("/"+name), "/"+p.settings.PublicPrefix); ok {
		return p.firstFile(filepath.Join(p.path(p.settings.PublicDir), name))
	}
	return ""
}

// installed returns the folder of a package that the project can import, or "".
func (p *project) installed(name string) string {
	if found := paths.FindPackage(name, p.root); found != nil {
		return found.Dir
	}
	return ""
}

func (p *project) warn(text, hint string) {
	p.warnings = append(p.warnings, messages.From(p.root, source.Diagnostic{Message: text, Hint: hint})...)
}
