package app

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/define"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/env"
)

// readEnv reads the mode's .env files, and works out NODE_ENV.
func (p *project) readEnv() error {
	if p.mode == "local" || strings.ContainsAny(p.mode, `/\`) {
		return fmt.Errorf("%q cannot be the name of a mode", p.mode)
	}
	rules := p.toolchain.Env()
	options := env.Options{Dir: p.path(p.file.EnvDir), Mode: p.mode, Syntax: rules.Syntax, Prefixes: rules.Prefixes, Environ: p.environ()}
	if p.file.EnvPrefix != nil {
		options.Prefixes = p.file.EnvPrefix
	}
	for _, name := range env.Files(p.mode) {
		p.configFiles = append(p.configFiles, filepath.Join(options.Dir, name))
	}
	var err error
	p.variables, err = env.Load(options)
	if err != nil {
		return err
	}
	p.env = maps.Clone(p.variables.Public)
	p.env["MODE"] = p.mode
	p.env["NODE_ENV"] = rules.NodeEnv(toolchain.Run{
		Mode: p.mode, Serving: p.options.serving,
		InShell: byName(options.Environ)["NODE_ENV"], InFiles: p.variables.NodeEnvInFiles, InModeFiles: p.variables.NodeEnvInModeFiles,
	})
	return nil
}

// environ returns the variables that the tool would start with, as NAME=value.
func (p *project) environ() []string {
	return slices.Concat(os.Environ(), p.scriptEnv())
}

// scriptEnv returns the variables that "npm run build" would add to those of this process.
func (p *project) scriptEnv() []string {
	if p.pkg.Name+p.pkg.OwnVersion == "" {
		return p.command.Env
	}
	return append([]string{"npm_package_name=" + p.pkg.Name, "npm_package_version=" + p.pkg.OwnVersion}, p.command.Env...)
}

func byName(environ []string) map[string]string {
	variables := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// toolEnv returns the variables that the tool would have while it builds, and so the programs that it runs.
func (p *project) toolEnv() map[string]string {
	variables := byName(p.environ())
	if p.toolchain.Env().SetsOwnEnv {
		variables = maps.Clone(p.variables.All)
	}
	variables["NODE_ENV"] = p.env["NODE_ENV"]
	return variables
}

// addedEnv returns what toolEnv adds to the variables of this process, as NAME=value and in order.
func (p *project) addedEnv() []string {
	var added []string
	for name, value := range p.toolEnv() {
		if name != "" && os.Getenv(name) != value {
			added = append(added, name+"="+value)
		}
	}
	slices.Sort(added)
	return added
}

func (p *project) isProduction() bool {
	return p.env["NODE_ENV"] == "production" || p.minifies() && p.toolchain.Env().OthersAreProduction
}

func (p *project) minifies() bool {
	return p.env["NODE_ENV"] != "development" && p.env["NODE_ENV"] != "test"
}

// stage returns "production" or "development", whatever else NODE_ENV may be.
func (p *project) stage() string {
	if p.isProduction() {
		return "production"
	}
	return "development"
}

// An envObject is process.env or import.meta.env. Its values are JSON.
type envObject struct {
	whole  map[string]json.RawMessage // what code gets that takes the object itself
	byName map[string]json.RawMessage // further keys, for code that names them
}

// envObjects returns the two objects by name, as the project's tool fills them.
func (p *project) envObjects(browser bool) map[string]envObject {
	rules := p.toolchain.Env()
	base := p.env["BASE_URL"]
	if base == "./" {
		base = rules.RelativeBase
	} else if rules.BaseAsWritten && base == p.writtenBase+"/" {
		base = p.writtenBase
	}
	newObject := func(exposure toolchain.Exposure, own map[string]any) envObject {
		object := envObject{whole: map[string]json.RawMessage{}, byName: map[string]json.RawMessage{"NODE_ENV": toJSON(p.env["NODE_ENV"])}}
		for name, value := range p.variables.Public {
			switch exposure {
			case toolchain.Whole:
				object.whole[name] = toJSON(value)
			case toolchain.ByName:
				object.byName[name] = toJSON(value)
			case toolchain.Hidden:
			}
		}
		for name, value := range own {
			object.whole[name] = toJSON(value)
		}
		return object
	}
	process := map[string]any{"NODE_ENV": p.env["NODE_ENV"], "BASE_URL": base}
	if rules.ProcessEnv == toolchain.Hidden {
		process = nil
	}
	meta := map[string]any{"MODE": p.mode, "BASE_URL": base, "DEV": !p.isProduction(), "PROD": p.isProduction(), "SSR": !browser}
	objects := map[string]envObject{"import.meta.env": newObject(rules.ImportMetaEnv, meta), "process.env": newObject(rules.ProcessEnv, process)}
	if rules.ProcessEnv == toolchain.Hidden && browser {
		for _, name := range []string{"global.process.env", "globalThis.process.env"} {
			objects[name] = newObject(rules.ProcessEnv, nil)
		}
	}
	return objects
}

// defineEnv adds process.env and import.meta.env to the user's definitions. Those may add keys to either object,
// one by one or as a JSON object, or may replace it with another name.
func (p *project) defineEnv(defined map[string]string, browser bool) define.Objects {
	objects := define.Objects{}
	for name, object := range p.envObjects(browser) {
		replacement := defined[name]
		var added map[string]json.RawMessage
		isReplaced := replacement != "" && json.Unmarshal([]byte(replacement), &added) != nil
		maps.Copy(object.whole, added)
		// Vite's process.env is empty, whichever of its keys are defined.
		takesKeys := len(object.whole) > 0 || replacement != ""
		for key, code := range defined {
			if key, ok := strings.CutPrefix(key, name+"."); ok && takesKeys && json.Valid([]byte(code)) {
				object.whole[key] = json.RawMessage(code)
			}
		}
		for key, value := range merged(object.byName, object.whole) {
			if define.IsKey(key) && defined[name+"."+key] == "" {
				defined[name+"."+key] = objects.Expression(string(value))
			}
		}
		// On a server, the rest of process.env is real.
		if !isReplaced && (browser || name != "process.env") {
			defined[name] = objects.Expression(string(toJSON(object.whole)))
		}
	}
	return objects
}

// toJSON encodes strings, booleans and maps of valid JSON, which cannot fail.
func toJSON(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}
