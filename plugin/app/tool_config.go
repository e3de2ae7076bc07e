package app

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

// toolConfig returns the name of the config of the project's tool, or "".
func (p *project) toolConfig() string {
	named := p.command.Flag("--config", "-c")
	for _, name := range append([]string{named}, p.toolchain.Tool.ConfigNames()...) {
		if paths.IsFile(paths.Absolute(p.dir, name)) {
			return name
		}
	}
	return ""
}

// hasConfig reports whether the project's tool has anything to say that esvue would not assume.
func (p *project) hasConfig() bool {
	return p.toolConfig() != "" || p.toolchain.Tool == toolchain.VueCLI && p.pkg.ConfiguresVueCLI()
}

func (p *project) canRunConfig() bool {
	_, err := exec.LookPath("node")
	return err == nil && p.installed(p.toolchain.Tool.Package()) != ""
}

// configRequest describes a run of the tool's config in the project's mode. The variables must have been read.
func (p *project) configRequest() configs.Request {
	request := configs.Request{
		Dir: p.dir, Tool: p.toolchain.Tool, File: paths.Absolute(p.dir, p.toolConfig()), Mode: p.mode, Serving: p.options.serving,
		Env:       slices.Concat(p.scriptEnv(), []string{"NODE_ENV=" + p.env["NODE_ENV"]}),
		Variables: map[string]string{},
		Flags:     map[string]string{"major": strconv.Itoa(p.toolchain.Major)},
	}
	for _, name := range p.variables.FromFiles {
		request.Variables[name] = p.variables.All[name]
	}
	if !p.options.serving && p.command.Tool == p.toolchain.Tool {
		maps.Copy(request.Flags, map[string]string{
			"base": p.command.Flag("--base"), "outDir": p.command.Flag("--outDir", "--dest", "--output-path"), "entry": p.command.Entry(),
		})
	}
	return request
}

// configCache returns where to keep what the config gives. There are no settings yet, but for those of the command line.
func (p *project) configCache() *cache.Store {
	settings := p.defaultSettings()
	if p.options.Configure != nil {
		p.options.Configure(&settings)
	}
	return settings.store(p.root, "configs")
}

// runConfig runs the tool's config for this build.
func (p *project) runConfig() (*configs.Result, error) {
	request := p.configRequest()
	request.Cache = p.configCache()
	p.configFiles = append(p.configFiles, request.File)
	result, err := configs.Read(request)
	if err != nil {
		return nil, err
	}
	p.configFiles = append(p.configFiles, result.Files...)
	p.configNode = result.Process
	return result, nil
}

// settingsFromConfig returns what esvue.json would hold, for a project that has none.
// It returns nil if there is no config to run, or nothing to run it with.
func (p *project) settingsFromConfig() (*source.File, error) {
	if !p.isApp() || !p.hasConfig() || !p.canRunConfig() {
		return nil, nil
	}
	if err := p.readEnv(); err != nil {
		return nil, err
	}
	result, err := p.runConfig()
	if err != nil {
		return nil, err
	}
	for _, text := range result.Omitted {
		p.warn(strings.TrimSuffix(text, "."), `"bundle init" writes the settings to esvue.json, where you can complete them.`)
	}
	content := jsonfile.Merge(result.Settings, toJSON(map[string]string{"toolchain": p.toolchain.String()}))
	return source.NewFile(p.path(p.toolConfig())+" as "+settingsName, jsonfile.Format(content, nil)), nil
}

// fromConfig is the value of a setting that the tool's config works out anew for each build, such as a commit's hash.
const fromConfig = `"${config}"`

// withComputed returns settings with the config's present values in the place of fromConfig. It runs the config only if there is such a place.
func (p *project) withComputed(settings json.RawMessage, file source.Text) (json.RawMessage, error) {
	if !bytes.Contains(settings, []byte(fromConfig)) {
		return settings, nil
	}
	if !p.hasConfig() || !p.canRunConfig() {
		at := max(strings.Index(file.Code, fromConfig), 0)
		return nil, file.Errorf(at, at+len(fromConfig), "this value comes from the tool's config, which needs that file, Node and the package %s", p.toolchain.Tool.Package()).
			WithHint("To do without them, write ${env:NAME} here, and set that variable when you build.")
	}
	result, err := p.runConfig()
	if err != nil {
		return nil, err
	}
	return jsonfile.Merge(settings, computedPatch(settings, result.Settings)), nil
}

// computedPatch returns the merge patch that has the values of config wherever settings has fromConfig.
func computedPatch(settings, config json.RawMessage) json.RawMessage {
	var keys, values map[string]json.RawMessage
	if json.Unmarshal(settings, &keys) != nil {
		return config
	}
	_ = json.Unmarshal(config, &values) // what the config lacks is null, and so is removed
	patch := map[string]json.RawMessage{}
	for key, value := range keys {
		if bytes.Contains(value, []byte(fromConfig)) {
			patch[key] = computedPatch(value, values[key])
		}
	}
	return toJSON(patch)
}

// checkSupported fails a build whose output would lack something that the tool's config asks for.
func (p *project) checkSupported(file *source.File) error {
	if len(p.settings.Unsupported) == 0 || !p.isApp() {
		return nil
	}
	message := "the config cannot be carried over. " + strings.Join(p.settings.Unsupported, " ")
	if !paths.IsFile(file.Path) {
		return source.Diagnostic{Message: message, Hint: `Run "bundle init". It lists this under "unsupported" in esvue.json: remove it there once the app no longer needs it.`}
	}
	at := max(strings.Index(file.Content, `"unsupported"`), 0)
	return file.Errorf(at, at, "%s", message).WithHint("Do that work in another way, or check that the app does not need it. Then remove it from the list.")
}
