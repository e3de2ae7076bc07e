// Command templates3 compiles the Vue 3 templates on its standard input through the
// public API, and prints their modules or their errors.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/esvue/esvue/compiler/vue3"
)

type input struct {
	Template string
	Options  struct {
		vue3.Options
		Assets struct{ Off bool } // JSON cannot fill the function in the real type
	}
}

type output struct{ Code, Error string }

func main() {
	var inputs []input
	if err := json.NewDecoder(os.Stdin).Decode(&inputs); err != nil {
		log.Fatal(err)
	}
	outputs := make([]output, len(inputs))
	for i, in := range inputs {
		options := in.Options.Options
		options.Assets.Off = in.Options.Assets.Off
		result, err := vue3.Compile(in.Template, options)
		if err != nil {
			outputs[i].Error = err.Error()
			continue
		}
		outputs[i].Code = result.Hoists.Text + "export default " + result.Render.Text
	}
	if err := json.NewEncoder(os.Stdout).Encode(outputs); err != nil {
		log.Fatal(err)
	}
}
