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
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

const edited = "src/d0/C0.vue"

func main() {
	edits := flag.Int("edits", 5, "how many edits to time")
	flag.Parse()
	times, err := rebuild(*edits)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(times)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func rebuild(edits int) ([]float64, error) {
	original, err := os.ReadFile(edited)
	if err != nil {
		return nil, err
	}
	build, invalid := api.Context(api.BuildOptions{
		EntryPoints: []string{"src/main.js"}, Outdir: "out", Bundle: true, Write: true, Format: api.FormatESModule,
		External: []string{"vue"}, LogLevel: api.LogLevelError, Plugins: []api.Plugin{plugin.New(plugin.Options{})},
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
