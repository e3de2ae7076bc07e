package plugin_test

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// A whole bundler script. Add Write: true to put the files on disk.
func Example() {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"testdata/Hello.vue"},
		Bundle:      true,
		Outdir:      "dist",
		LogLevel:    api.LogLevelWarning,
		Plugins:     []api.Plugin{plugin.New(plugin.Options{})},
	})
	for _, file := range result.OutputFiles {
		fmt.Println(filepath.Base(file.Path))
	}
	// Output:
	// Hello.js
	// Hello.css
}

func ExampleBlockHandler() {
	docs := func(block plugin.CustomBlock) (plugin.BlockModule, error) {
		text := strings.TrimSpace(block.Text)
		return plugin.BlockModule{Contents: fmt.Sprintf("export default c => { c.options.docs = %q }", text)}, nil
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"testdata/Hello.vue"},
		Bundle:      true,
		Outdir:      "dist",
		Plugins:     []api.Plugin{plugin.New(plugin.Options{CustomBlocks: map[string]plugin.BlockHandler{"docs": docs}})},
	})
	fmt.Println(strings.Contains(string(result.OutputFiles[0].Contents), `c.options.docs = "Greets someone."`))
	// Output: true
}
