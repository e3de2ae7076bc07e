// Package configs runs the config of a project's tool in Node, with the project's own packages,
// and translates what it sets into the keys of esvue.json.
package configs

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/replay"
)

// Scripts holds js/load-vite.js among the others, for node.Join.
//
//go:embed js/*.js
var Scripts embed.FS

var script = sync.OnceValue(func() node.Script { return node.Join("observe", Scripts, replay.Scripts) })

// Patience is how long one call of a config or a plugin may take. Those that work on the whole output, such as Workbox, can need minutes.
const Patience = 5 * time.Minute

// A Request says which config to run, and how.
type Request struct {
	Dir     string         `json:"dir"`
	Tool    toolchain.Tool `json:"tool"`
	File    string         `json:"file"` // absolute; Vue CLI may have none
	Mode    string         `json:"mode"`
	Serving bool           `json:"serving"`
	// Flags holds what the build script tells the tool: "base", "outDir" and "entry".
	Flags map[string]string `json:"flags"`
	// Env holds the variables that the tool would have besides those of this process, as NAME=value.
	Env []string `json:"-"`
	// Cache, if set, keeps the result for as long as the config would give the same.
	Cache *cache.Store `json:"-"`

	// Keeping is set if the settings will be kept in a file. They then refer to the variables
	// that the config takes values from, and do not hold those values.
	Keeping bool `json:"keeping"`
	// Variables holds those that the .env files set.
	Variables map[string]string `json:"variables"`

	// Probe is set by Read for the second run, which AltersTexts unless the config cannot bear that.
	Probe       *Result `json:"probe"`
	AltersTexts bool    `json:"altersTexts"`
}

// A Result is what a config sets.
type Result struct {
	Settings json.RawMessage `json:"settings"`
	// Omitted describes what the config sets and a page can do without. The rest is under "unsupported" in the settings.
	Omitted []string `json:"omitted"`
	// Remarks describe what was left out on purpose, or may go stale.
	Remarks []string `json:"remarks"`
	// Files are the project's own files that the config is made of.
	Files []string `json:"files"`
	// OutDir is the absolute path of the output folder.
	OutDir string `json:"outDir"`
	// IsHosted says that the config has plugins to run. Process is then on offer for that.
	IsHosted bool            `json:"isHosted"`
	Process  *replay.Process `json:"-"`
	// Variables holds those that the config read, with null for one that a build would not find set.
	Variables map[string]*string `json:"variables"`
}

// Read runs a config.
func Read(r Request) (*Result, error) {
	result, err := run(r)
	if err != nil || !r.Keeping {
		return result, err
	}
	// A second run, with a marker in each variable and another time, shows which settings take their values from where.
	// If the config fails then, it is altered less.
	withoutMarkers := *result
	withoutMarkers.Variables = map[string]*string{}
	withoutMarkers.Remarks = append(slices.Clone(result.Remarks), "The config fails with other values in its variables, so these settings hold the values that they have now. Check them for secrets.")
	for _, probe := range []*Result{result, &withoutMarkers} {
		for _, altersTexts := range []bool{true, false} {
			r.Probe = probe
			r.AltersTexts = altersTexts
			probed, err := run(r)
			if _, threw := errors.AsType[source.Diagnostic](err); !threw {
				return probed, err
			}
		}
	}
	return &withoutMarkers, nil
}

func run(r Request) (*Result, error) {
	process, err := replay.Start(replay.Options{
		Options: node.Options{Dir: r.Dir, Env: r.Env, Timeout: Patience},
		Store:   r.Cache, Key: []string{fmt.Sprint(r.Tool, r.File, r.Mode, r.Serving, r.Flags, r.Variables)}, Project: r.Dir,
	})
	if err != nil {
		return nil, err
	}
	var result Result
	defer func() {
		if result.Process == nil {
			process.Close()
		}
	}()
	err = process.Call(node.Request{Script: script(), Function: "read", Params: r, About: filepath.Base(r.File)}, &result)
	if thrown, ok := errors.AsType[*node.Error](err); ok {
		return nil, locate(thrown, r)
	}
	if err != nil {
		return nil, err
	}
	process.DependsOn(result.Files...)
	process.Save(result.OutDir)
	if result.IsHosted && !r.Keeping {
		process.Offer()
		result.Process = process
	}
	return &result, nil
}

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// Plain returns a message from Node without its colours for a terminal.
func Plain(message string) string { return strings.TrimSpace(colours().ReplaceAllString(message, "")) }

// locate describes what a config threw, at its line if the stack names one.
func locate(thrown *node.Error, r Request) source.Diagnostic {
	const hint = "An esvue.json takes the place of the config, even one that holds just {}."
	message, _, _ := strings.Cut(Plain(thrown.Message), "\nRequire stack:")
	d := source.Diagnostic{Message: fmt.Sprintf("the config of %s cannot be run: %s", r.Tool.Package(), message), Hint: hint}
	file, err := disk.ReadFile(r.File)
	if err != nil {
		return d
	}
	at := 0
	if match := regexp.MustCompile(regexp.QuoteMeta(filepath.Base(r.File)) + `:(\d+)(?::(\d+))?`).FindStringSubmatch(thrown.Stack); match != nil {
		line, _ := strconv.Atoi(match[1])
		column, _ := strconv.Atoi(match[2])
		at = file.Offset(line, max(column-1, 0))
	}
	return file.Errorf(at, at, "%s", d.Message).WithHint(hint)
}
