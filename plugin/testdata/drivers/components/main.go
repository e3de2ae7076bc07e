// Command components compiles the .vue sources on its standard input to their modules, and prints
// which it accepted and the seconds that one pass over them took.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/vue2"
	"github.com/esvue/esvue/plugin/internal/vue3"
)

type job struct {
	// Vue3 also scopes the styles, as the compiler that it is timed beside does.
	Vue3            bool
	Sources, WarmUp []string
	Paths           []string // of Sources, if they import types
}

// typesOnly reads the files that types come from, each once, and refuses any other.
type typesOnly struct {
	component.Files
	found map[string]*source.File
}

func (typesOnly) Source(string) (*source.File, error) { return nil, errors.ErrUnsupported }

func (typesOnly) Template(text source.Text, _, _ string) (source.Text, error) {
	return text, errors.ErrUnsupported
}

func (t typesOnly) Types(request, importer string) (*source.File, error) {
	stem := filepath.Join(filepath.Dir(importer), strings.TrimSuffix(request, ".js"))
	root, _, isInSource := strings.Cut(importer, "/src/")
	if rest, isAliased := strings.CutPrefix(request, "@/"); isAliased && isInSource {
		stem = filepath.Join(root, "src", rest)
	} else if !paths.IsRelative(request) {
		return nil, errors.ErrUnsupported
	}
	if file, ok := t.found[stem]; ok {
		return file, nil
	}
	for _, ending := range []string{"", ".ts", ".d.ts", "/index.ts", "/index.d.ts"} {
		if paths.IsFile(stem + ending) {
			file, err := disk.ReadFile(stem + ending)
			t.found[stem] = file
			return file, err
		}
	}
	return nil, os.ErrNotExist
}

func (j *job) compileAll(sources []string) []bool {
	config := &component.Config{Target: new(vue2.Target), Production: true}
	if j.Vue3 {
		config.Target = new(vue3.Target)
	}
	scoping := config.Target.Runtime().Scoping
	files := typesOnly{found: map[string]*source.File{}}
	accepted := make([]bool, len(sources))
	for i, text := range sources {
		name := fmt.Sprintf("C%d.vue", i)
		path := name
		if i < len(j.Paths) {
			path = j.Paths[i]
		}
		c := component.Compile(source.NewFile(path, text), name, config, files)
		for _, style := range c.Styles {
			if j.Vue3 && style.Scoped {
				_, _, err := scoping.Scope(style.Text, c.ID)
				c.Errors.Add(err)
			}
		}
		accepted[i] = len(c.Errors) == 0
	}
	return accepted
}

func main() {
	var input job
	if err := json.NewDecoder(os.Stdin).Decode(&input); err != nil {
		log.Fatal(err)
	}
	input.compileAll(input.WarmUp)
	start := time.Now()
	accepted := input.compileAll(input.Sources)
	answer := map[string]any{"seconds": time.Since(start).Seconds(), "accepted": accepted}
	if err := json.NewEncoder(os.Stdout).Encode(answer); err != nil {
		log.Fatal(err)
	}
}
