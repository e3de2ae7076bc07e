// Command components compiles the .vue sources on its standard input to their modules, and prints
// which it accepted and the seconds that one pass over them took.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

// alone refuses a component that needs another file, as the reference has none to read either.
type alone struct{}

func (alone) Source(string) (*source.File, error)        { return nil, errors.ErrUnsupported }
func (alone) Types(string, string) (*source.File, error) { return nil, errors.ErrUnsupported }
func (alone) Template(text source.Text, _, _ string) (source.Text, error) {
	return text, errors.ErrUnsupported
}

func compileAll(sources []string) []bool {
	config := &component.Config{Production: true}
	accepted := make([]bool, len(sources))
	for i, text := range sources {
		name := fmt.Sprintf("C%d.vue", i)
		accepted[i] = len(component.Compile(source.NewFile(name, text), name, config, alone{}).Errors) == 0
	}
	return accepted
}

func main() {
	var input struct{ Sources, WarmUp []string }
	if err := json.NewDecoder(os.Stdin).Decode(&input); err != nil {
		log.Fatal(err)
	}
	compileAll(input.WarmUp)
	start := time.Now()
	accepted := compileAll(input.Sources)
	answer := map[string]any{"seconds": time.Since(start).Seconds(), "accepted": accepted}
	if err := json.NewEncoder(os.Stdout).Encode(answer); err != nil {
		log.Fatal(err)
	}
}
