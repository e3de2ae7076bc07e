// Command rebuild edits one component again and again under esbuild's Go API, and prints
// the milliseconds that each rebuild took. lib/rebuild.js does the same for the peers.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

const edited = "src/d0/C0.vue"

func main() {
	edits := flag.Int("edits", 5, "how many edits to time")
	floor := flag.Bool("floor", false, "time esbuild alone, by answering for all other files from memory")
	flag.Parse()
	vue := plugin.New(plugin.Options{})
	if *floor {
		vue = remembering(vue)
	}
	times, err := rebuild(vue, *edits)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(times)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// remembering returns a plugin that loads each module once, unless it is of the edited file.
func remembering(inner api.Plugin) api.Plugin {
	return api.Plugin{Name: inner.Name, Setup: func(build api.PluginBuild) {
		var answers sync.Map
		build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			known, _ := answers.Load(args.Path + args.Suffix)
			answer, _ := known.(api.OnLoadResult)
			return answer, nil
		})
		register := build.OnLoad
		build.OnLoad = func(options api.OnLoadOptions, load func(api.OnLoadArgs) (api.OnLoadResult, error)) {
			register(options, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				answer, err := load(args)
				if !strings.HasSuffix(args.Path, edited) {
					answers.Store(args.Path+args.Suffix, answer)
				}
				return answer, err
			})
		}
		inner.Setup(build)
	}}
}

func rebuild(vue api.Plugin, edits int) ([]float64, error) {
	original, err := os.ReadFile(edited)
	if err != nil {
		return nil, err
	}
	build, invalid := api.Context(api.BuildOptions{
		EntryPoints: []string{"src/main.js"}, Outdir: "out", Bundle: true, Write: true, Format: api.FormatESModule,
		External: []string{"vue"}, LogLevel: api.LogLevelError, Plugins: []api.Plugin{vue},
	})
	if invalid != nil {
		return nil, invalid
	}
	defer build.Dispose()
	build.Rebuild()

	var times []float64
	for i := range edits {
		mark := fmt.Appendf(nil, "edit-%d-", i)
		if err := os.WriteFile(edited, bytes.Replace(original, []byte("text-0-"), mark, 1), 0o644); err != nil {
			return nil, err
		}
		start := time.Now()
		result := build.Rebuild()
		times = append(times, time.Since(start).Seconds()*1e3)
		if !slices.ContainsFunc(result.OutputFiles, func(file api.OutputFile) bool { return bytes.Contains(file.Contents, mark) }) {
			return nil, fmt.Errorf("edit %d is not in the output", i)
		}
	}
	return times, os.WriteFile(edited, original, 0o644)
}
