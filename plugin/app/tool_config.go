package app

import (
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

// toolConfig returns the name of the config of the project's tool, or "".
func (p *project) toolConfig() string {
	named := p.command.Flag("--config", "-c")
	return p.firstFile(append([]string{named}, p.toolchain.Tool.ConfigNames()...)...)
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
		Dir: p.root, Tool: p.toolchain.Tool, File: p.path(p.toolConfig()), Mode: p.mode, Serving: p.options.serving,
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

// settingsFromConfig runs the tool's config for a project that has no esvue.json, and returns what that file would hold.
// It returns nil if there is nothing to run, or nothing to run it with.
func (p *project) settingsFromConfig() (*source.File, error) {
	if !p.isApp() || !p.hasConfig() || !p.canRunConfig() {
		return nil, nil
	}
	if err := p.readEnv(); err != nil {
		return nil, err
	}
	request := p.configRequest()
	request.Cache = p.configCache()
	p.configFiles = append(p.configFiles, request.File)
	result, err := configs.Read(request)
	if err != nil {
		return nil, err
	}
	p.configFiles = append(p.configFiles, result.Files...)
	p.configNode = result.Process
	const hint = `"bundle init" writes the settings to esvue.json, where you can complete them.`
	if len(result.Breaking) > 0 {
		return nil, source.Diagnostic{Message: "the config cannot be carried over. " + strings.Join(result.Breaking, " "), Hint: hint}
	}
	for _, text := range result.Omitted {
		p.warn(strings.TrimSuffix(text, "."), hint)
	}
	content := jsonfile.Merge(result.Settings, toJSON(map[string]string{"toolchain": p.toolchain.String()}))
	return source.NewFile(request.File+" as "+settingsName, jsonfile.Format(content, nil)), nil
}
