package app

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
)

// An InitResult describes the file that Init wrote.
type InitResult struct {
	// Path is absolute.
	Path string
	// Notes say what was not carried over. They are also in the file: at its top, or under "unsupported".
	Notes []string
}

// Init runs the project's Vite, Vue CLI or webpack config in each of its modes, and writes what it sets to esvue.json,
// or to Options.SettingsFile. It needs Node and the project's packages. It never replaces a file. The error is an *Error.
func Init(options Options) (*InitResult, error) {
	p := &project{options: options}
	result, err := p.writeSettings()
	if err != nil {
		return nil, failure(p.root, err)
	}
	return result, nil
}

func (p *project) writeSettings() (*InitResult, error) {
	if err := p.readPackage(); err != nil {
		return nil, err
	}
	name := cmp.Or(p.options.SettingsFile, settingsName)
	if _, err := os.Lstat(p.path(name)); err == nil {
		return nil, source.Diagnostic{Message: name + " exists already", Hint: "Move it away, or write another file to compare it with: bundle init --settings=new.json"}
	}
	settings, notes, err := p.settingsInAllModes()
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if len(notes) > 0 {
		text.WriteString("// Not carried over from " + cmp.Or(p.toolConfig(), p.toolchain.String()) + ":\n")
	}
	for _, note := range notes {
		text.WriteString("// - " + strings.Join(strings.Fields(note), " ") + "\n")
	}
	text.WriteString(jsonfile.Format(settings, keyComments))
	// A file that a build would refuse is better not written.
	if _, err := p.settingsInMode(jsonfile.Expand(source.NewFile(name, text.String()).Text(), p.variables.All)); err != nil {
		return nil, err
	}

	file, err := os.OpenFile(p.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(text.String())
	if err := cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // half a file would pass for the user's own
		return nil, err
	}
	var listed struct{ Unsupported []string }
	err = json.Unmarshal(settings, &listed)
	return &InitResult{Path: file.Name(), Notes: append(listed.Unsupported, notes...)}, err
}

// settingsInAllModes returns the settings of the build, with those of the development server and what each other mode changes.
func (p *project) settingsInAllModes() (json.RawMessage, []string, error) {
	all := map[string]json.RawMessage{"toolchain": toJSON(p.toolchain.String())}
	if !p.hasConfig() {
		return toJSON(all), nil, nil
	}
	if !p.canRunConfig() {
		return nil, nil, source.Diagnostic{Message: "running the project's config needs Node and the package " + p.toolchain.Tool.Package(), Hint: "Install the project's packages first."}
	}
	modes := p.modes()
	results, errs := p.runConfigs(modes)
	if errs[0] != nil {
		return nil, nil, errs[0]
	}
	base := p.withoutDefaults(results[0].Settings)
	maps.Copy(all, base)
	patches := map[string]json.RawMessage{}
	var notes []string
	for i, result := range results {
		if errs[i] != nil {
			notes = append(notes, fmt.Sprintf("In the mode %s, %v", modes[i], errs[i]))
			continue
		}
		notes = slices.Concat(notes, result.Omitted, result.Remarks)
		own := p.withoutDefaults(result.Settings)
		if server, ok := own["devServer"]; ok {
			all["devServer"] = server
		}
		if i > 0 && modes[i] == "development" {
			takeOutputKeys(own, base)
		}
		if patch := jsonfile.Diff(toJSON(base), toJSON(own)); patch != nil {
			patches[modes[i]] = patch
		}
	}
	if len(patches) > 0 {
		all["modes"] = toJSON(patches)
	}
	slices.Sort(notes)
	return toJSON(all), slices.Compact(notes), nil
}

// takeOutputKeys copies from the build's settings those that say what a build writes, so that they do not differ.
func takeOutputKeys(serving, build map[string]json.RawMessage) {
	for key := range strings.FieldsSeq("devServer outDir publicDir publicPrefix assetsDir entryNames chunkNames assetNames compress viteManifest ssrManifest sourceMaps pwa plugins svgComponent") {
		delete(serving, key)
		if value, ok := build[key]; ok {
			serving[key] = value
		}
	}
}

// modes returns the build's mode, and then development and those that the scripts and the .env files name.
func (p *project) modes() []string {
	if p.toolchain.Tool == "" {
		return []string{p.mode}
	}
	modes := append(p.pkg.Modes(), "development")
	entries, _ := os.ReadDir(p.root) // readEnv reports a folder that cannot be read
	for _, entry := range entries {
		mode, ok := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".local"), ".env.")
		if ok && !slices.Contains([]string{"example", "sample", "template", "dist", "d.ts", "test"}, mode) {
			modes = append(modes, mode)
		}
	}
	slices.Sort(modes)
	return append([]string{p.mode}, slices.DeleteFunc(slices.Compact(modes), func(mode string) bool { return mode == p.mode })...)
}

// runConfigs runs the config in each mode. In development, unless that is the first, it runs as for the development server.
func (p *project) runConfigs(modes []string) ([]*configs.Result, []error) {
	results := make([]*configs.Result, len(modes))
	errs := make([]error, len(modes))
	var runs sync.WaitGroup
	for i, mode := range modes {
		inMode := &project{options: Options{Dir: p.root, Mode: mode, serving: i > 0 && mode == "development"}}
		runs.Go(func() { results[i], errs[i] = inMode.runConfigToKeep() })
	}
	runs.Wait()
	return results, errs
}

func (p *project) runConfigToKeep() (*configs.Result, error) {
	if err := p.readPackage(); err != nil {
		return nil, err
	}
	if err := p.readEnv(); err != nil {
		return nil, err
	}
	request := p.configRequest()
	request.Keeping = true
	return configs.Read(request)
}

// withoutDefaults returns the keys that change something, with or without the packages that the project has now.
func (p *project) withoutDefaults(settings json.RawMessage) map[string]json.RawMessage {
	var keys map[string]json.RawMessage
	_ = json.Unmarshal(settings, &keys) // it is an object
	bare := &project{root: p.root, toolchain: p.toolchain}
	bare.pkg.Name = p.pkg.Name
	maps.DeleteFunc(keys, func(key string, value json.RawMessage) bool {
		return !slices.ContainsFunc([]*project{p, bare}, func(q *project) bool {
			changed := q.defaultSettings()
			decoder := json.NewDecoder(bytes.NewReader(toJSON(map[string]json.RawMessage{key: value})))
			decoder.DisallowUnknownFields()
			return decoder.Decode(&changed) != nil || !reflect.DeepEqual(changed, q.defaultSettings())
		})
	})
	return keys
}

// keyComments gives the order of the keys that Init writes, and a comment for those that do not explain themselves.
var keyComments = []jsonfile.Key{
	{Name: "unsupported", Comment: "Builds fail while this lists anything. Remove each once the app no longer needs it."},
	{Name: "toolchain", Comment: "Whose rules apply to variables, modules and assets."},
	{Name: "root", Comment: "Every other path starts here."},
	{Name: "entry"}, {Name: "entries"}, {Name: "entryPoints", Comment: "Built as esbuild builds them, with no page."},
	{Name: "page"}, {Name: "pages"}, {Name: "noPage"}, {Name: "title"}, {Name: "html", Comment: "Values for <%= %> in the page."},
	{Name: "publicPath"},
	{Name: "publicDir"}, {Name: "publicPrefix"},
	{Name: "outDir"}, {Name: "assetsDir"}, {Name: "entryNames"}, {Name: "chunkNames"}, {Name: "assetNames"},
	{Name: "alias", Comment: `A key that ends in $ matches whole requests, and "" is an empty module.`},
	{Name: "define", Comment: "Each value is JavaScript."},
	{Name: "provide"},
	{Name: "externals", Comment: "Modules that the page has as global variables."},
	{Name: "importOnDemand", Comment: "Where each named import and its styles are."},
	{Name: "plugins", Comment: "The Vite plugins of config run in Node, except for any under drop."},
	{Name: "devServer"},
	{Name: "modes", Comment: "What each mode changes; null removes a key. bundle serve is in the mode development."},
}
