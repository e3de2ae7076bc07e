package app

import (
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
)

// toolConfig returns the name of the config of the project's tool, or "".
func (p *project) toolConfig() string {
	if p.toolchain.Tool == "" {
		return p.firstFile("esbuild.config.mjs", "esbuild.config.js", "esbuild.config.cjs")
	}
	named := p.command.Flag("--config", "-c")
	return p.firstFile(append([]string{named}, p.toolchain.Tool.ConfigNames()...)...)
}

// hasConfig reports whether the project's tool has anything to say that esvue would not assume.
func (p *project) hasConfig() bool {
	return p.toolConfig() != "" || p.toolchain.Tool == toolchain.VueCLI && p.pkg.ConfiguresVueCLI()
}

// configRunner returns the tool that runs the project's config, and the name of its package.
func (p *project) configRunner() (tool toolchain.Tool, name string) {
	if p.toolchain.Tool == "" {
		return configs.Esbuild, "esbuild"
	}
	return p.toolchain.Tool, p.toolchain.Tool.Package()
}

func (p *project) canRunConfig() bool {
	_, name := p.configRunner()
	_, err := exec.LookPath("node")
	return err == nil && p.installed(name) != ""
}

// configRequest describes a run of the tool's config in the project's mode. The variables must have been read.
func (p *project) configRequest(now time.Time) configs.Request {
	tool, _ := p.configRunner()
	request := configs.Request{
		Dir: p.root, Tool: tool, File: p.path(p.toolConfig()), Mode: p.mode, Serving: p.options.serving, Time: now.UnixMilli(),
		Env:       slices.Concat(p.scriptEnv(), []string{"NODE_ENV=" + p.env["NODE_ENV"]}),
		Variables: map[string]string{},
		Flags:     map[string]string{"major": strconv.Itoa(p.toolchain.Major)},
	}
	for _, name := range p.variables.FromFiles {
		request.Variables[name] = p.variables.All[name]
	}
	if !p.options.serving && p.command.Tool == tool {
		maps.Copy(request.Flags, map[string]string{
			"base": p.command.Flag("--base"), "outDir": p.command.Flag("--outDir", "--dest", "--output-path"), "entry": p.command.Entry(),
		})
	}
	return request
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
	request := p.configRequest(time.Now())
	p.configFiles = append(p.configFiles, request.File)
	result, err := configs.Read(request)
	if err != nil {
		return nil, withHint(err, "An esvue.json takes the place of the config, even one that holds just {}.")
	}
	p.configFiles = append(p.configFiles, result.Files...)
	for _, text := range result.Omitted {
		p.warn(strings.TrimSuffix(text, "."), `"bundle init" writes the settings to esvue.json, where you can complete them. That also spares each build the start of Node.`)
	}
	content := jsonfile.Merge(result.Settings, toJSON(map[string]string{"toolchain": p.toolchain.String()}))
	return source.NewFile(request.File+" as "+settingsName, jsonfile.Format(content, nil)), nil
}

func withHint(err error, hint string) error {
	if d, ok := err.(source.Diagnostic); ok { //nolint:errorlint // only a bare one can be replaced
		return d.WithHint(hint)
	}
	return source.Diagnostic{Message: err.Error(), Hint: hint}
}
