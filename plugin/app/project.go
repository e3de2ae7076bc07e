package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/env"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/jsonfile"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A project is what the configuration files in a folder say. It does not change once loaded:
// when one of configFiles does, the project is loaded again.
type project struct {
	options   Options
	root      string // absolute, with links resolved as esbuild resolves them
	mode      string
	settings  Settings
	pkg       packageFile
	toolchain toolchain.Toolchain
	env       map[string]string // all that the browser may see, NODE_ENV and BASE_URL included
	aliases   aliases
	browsers  []string // browserslist queries
	// serverPath is the public path if it holds a template action, which only the page can carry.
	serverPath string

	hasSettingsFile bool
	configFiles     []string // every path that was looked for, found or not
	warnings        []api.Message
}

// loadProject reads a project's configuration. The error is an *Error.
func loadProject(options Options) (*project, error) {
	p := &project{options: options, mode: cmp.Or(options.Mode, "production")}
	for _, step := range []func() error{p.findRoot, p.readPackage, p.readSettings, p.readEnv, p.readAliases, p.readBrowsers} {
		if err := step(); err != nil {
			return p, failure(p.root, err)
		}
	}
	return p, nil
}

func (p *project) findRoot() (err error) {
	if p.root, err = filepath.Abs(p.options.Dir); err == nil {
		p.root, err = filepath.EvalSymlinks(p.root)
	}
	return err
}

// path makes a path from the settings absolute.
func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.root, name)
}

// readConfig reads a configuration file. It returns nil if there is none.
func (p *project) readConfig(name string) (*source.File, error) {
	p.configFiles = append(p.configFiles, p.path(name))
	file, err := disk.ReadFile(p.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file, err
}

// readNearest reads the configuration file of that name in the root, or else nearest above it.
func (p *project) readNearest(name string) (*source.File, error) {
	for dir := range paths.Ancestors(p.root) {
		if file, err := p.readConfig(filepath.Join(dir, name)); file != nil || err != nil {
			return file, err
		}
	}
	return nil, nil
}

func (p *project) readSettings() error {
	p.settings = p.defaultSettings()
	file, err := p.readConfig(cmp.Or(p.options.SettingsFile, settingsName))
	switch {
	case err != nil:
		return err
	case file != nil:
		if err := jsonfile.DecodeStrict(file, &p.settings); err != nil {
			return err
		}
	case p.options.SettingsFile != "":
		return fmt.Errorf("there is no settings file %s", p.options.SettingsFile)
	}
	if p.options.Configure != nil {
		p.options.Configure(&p.settings)
	}
	p.findStaticFolder()
	p.findRuntimeCompiler()
	p.hasSettingsFile = file != nil
	// As a path, "" would make the whole project public.
	p.settings.PublicDir = cmp.Or(p.settings.PublicDir, "node_modules/.esvue/no-public-folder")
	if strings.ContainsAny(p.settings.PublicPath, "{[") && !strings.Contains(p.settings.PublicPath, "://[") {
		if !p.options.serving {
			p.serverPath = strings.TrimSuffix(p.settings.PublicPath, "/") + "/"
		}
		p.settings.PublicPath = ""
	}
	p.settings.PublicPath = normalPublicPath(p.settings.PublicPath)
	if prefix := strings.Trim(path.Clean("/"+p.settings.PublicPrefix), "/"); prefix != "" {
		p.settings.PublicPrefix = prefix + "/"
	} else {
		p.settings.PublicPrefix = ""
	}
	return nil
}

// normalPublicPath returns "./" or an absolute URL that ends in a slash.
func normalPublicPath(path string) string {
	if path == "" || path == "." || path == "auto" {
		return "./"
	}
	if !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, ".") && !strings.Contains(path, "://") {
		path = "/" + path
	}
	return strings.TrimSuffix(path, "/") + "/"
}

func (p *project) readEnv() error {
	if p.mode == "local" || strings.ContainsAny(p.mode, `/\`) {
		return fmt.Errorf("%q cannot be the name of a mode", p.mode)
	}
	for _, name := range env.Files(p.mode) {
		p.configFiles = append(p.configFiles, p.path(name))
	}
	loaded, err := env.Load(p.root, p.mode, os.Environ())
	if err != nil {
		return err
	}
	p.env = loaded.Public
	p.env["NODE_ENV"] = cmp.Or(loaded.NodeEnv, "production")
	if loaded.NodeEnv == "" && (p.mode == "development" || p.mode == "test") {
		p.env["NODE_ENV"] = p.mode
	} else if loaded.NodeEnv == "" && p.options.serving && p.mode != "production" {
		p.env["NODE_ENV"] = "development"
	}
	p.env["MODE"], p.env["BASE_URL"] = p.mode, p.settings.PublicPath
	return nil
}

func (p *project) isProduction() bool {
	return p.env["NODE_ENV"] != "development" && p.env["NODE_ENV"] != "test"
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
	for dir := range paths.Ancestors(p.root) {
		if folder := filepath.Join(dir, "node_modules", name); p.firstFile(filepath.Join(folder, "package.json")) != "" {
			return folder
		}
	}
	return ""
}

func (p *project) warn(text, hint string) {
	p.warnings = append(p.warnings, messages.From(p.root, source.Diagnostic{Message: text, Hint: hint})...)
}
