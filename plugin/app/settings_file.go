package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
)

// settingsName is the file that holds a project's Settings.
const settingsName = "esvue.json"

// A settingsFile holds the keys of esvue.json that decide how the rest of it is read.
type settingsFile struct {
	Toolchain *toolchain.Toolchain `json:"toolchain"`
	Root      string               `json:"root"`
	EnvDir    string               `json:"envDir"`
	EnvPrefix []string             `json:"envPrefix"`

	exists        bool // or the tool's config has given its content
	hasPublicPath bool
}

// readSettings reads esvue.json and the variables, each of which can depend on the other.
func (p *project) readSettings() error {
	file, err := p.readConfig(cmp.Or(p.options.SettingsFile, settingsName))
	if file == nil && err == nil {
		if p.options.SettingsFile != "" {
			return fmt.Errorf("there is no settings file %s", p.options.SettingsFile)
		}
		file, err = p.settingsFromConfig()
	}
	if err != nil {
		return err
	}
	p.file.exists = file != nil
	if file == nil {
		file = source.NewFile(settingsName, "{}")
	}
	// The strict reading below reports any fault, at its place.
	_ = jsonfile.Decode(file.Text(), &p.file)
	if p.file.Toolchain != nil {
		p.toolchain = p.file.Toolchain.WithVersion(p.root, p.pkg)
	}
	root, err := filepath.EvalSymlinks(p.path(p.file.Root))
	if err != nil {
		return file.Errorf(0, 0, `"root" names no folder: %v`, err)
	}
	p.root = root
	if slices.Contains(p.file.EnvPrefix, "") {
		return file.Errorf(0, 0, `an empty "envPrefix" would publish every variable`)
	}
	if err := p.readEnv(); err != nil {
		return err
	}
	text := jsonfile.Expand(file.Text(), p.variables.All)
	content, err := p.settingsInMode(text)
	if err != nil {
		return err
	}
	content, err = p.withComputed(content, text)
	if err != nil {
		return err
	}
	p.settings = p.defaultSettings()
	if err := json.Unmarshal(content, &p.settings); err != nil {
		return err
	}
	if p.options.Configure != nil {
		p.options.Configure(&p.settings)
	}
	p.completeSettings()
	return p.checkSupported(file)
}

// settingsInMode checks the file, and returns it as standard JSON with the changes that it makes for the mode.
func (p *project) settingsInMode(text source.Text) (json.RawMessage, error) {
	var checked struct {
		Settings
		settingsFile
		Modes map[string]Settings `json:"modes"`
	}
	if err := jsonfile.DecodeStrict(text, &checked); err != nil {
		return nil, err
	}
	p.file.hasPublicPath = checked.PublicPath != ""
	content := jsonfile.Standard(text.Code)
	var file struct{ Modes map[string]json.RawMessage }
	err := json.Unmarshal(content, &file)
	if patch, ok := file.Modes[p.mode]; ok {
		content = jsonfile.Merge(content, patch)
	}
	return jsonfile.Merge(content, json.RawMessage(`{"modes": null}`)), err
}

// defaultSettings returns what the project's tool and packages do unasked.
func (p *project) defaultSettings() Settings {
	s := Settings{
		Title: p.pkg.Name, PublicDir: "public", OutDir: "dist", AssetsDir: "assets", PublicPath: "/",
		SVGSprite: SVGSprite{SymbolID: "[name]"}, PWA: p.pkg.Uses("@vue/cli-plugin-pwa"),
		HTML: map[string]any{}, Alias: map[string]string{}, Define: map[string]string{}, Provide: map[string]string{},
		Externals: map[string]string{}, ImportOnDemand: map[string]OnDemand{},
	}
	p.detectLibraries(&s)
	s.Compiler.Whitespace = p.toolchain.Scripts(p.pkg).Whitespace
	if p.pkg.Uses("vue-svg-loader") {
		s.SVGComponent = "?inline"
	} else if p.pkg.Uses("vite-plugin-vue2-svg") {
		s.SVGComponent = "*"
	}
	// webpack 4 supplied Buffer from node-libs-browser.
	if p.pkg.Uses("buffer") || p.pkg.Uses("@vue/cli-service", "webpack") && p.installed("node-libs-browser") != "" && p.installed("buffer") != "" {
		s.Provide["Buffer"] = "buffer#Buffer"
	}
	return s
}

// completeSettings brings the settings into the forms that the rest of the package expects.
func (p *project) completeSettings() {
	p.addImpliedSettings()
	s := &p.settings
	if p.isApp() {
		p.given.EntryPoints = s.EntryPoints
	}
	// As a path, "" would make the whole project public.
	s.PublicDir = cmp.Or(s.PublicDir, "node_modules/.esvue/no-public-folder")
	s.PublicPrefix = strings.TrimPrefix(strings.TrimSuffix(path.Clean("/"+s.PublicPrefix), "/")+"/", "/")

	if strings.ContainsAny(s.PublicPath, "{[") && !strings.Contains(s.PublicPath, "://[") {
		if !p.options.serving {
			p.serverPath = strings.TrimSuffix(s.PublicPath, "/") + "/"
		}
		s.PublicPath = ""
	}
	p.writtenBase = s.PublicPath
	s.PublicPath = normalPublicPath(s.PublicPath)
	p.env["BASE_URL"] = s.PublicPath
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
