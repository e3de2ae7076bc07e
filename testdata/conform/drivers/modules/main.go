// Command modules compiles each .vue file that its standard input lists to one production module,
// and prints the code or the first error of each.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/esvue/esvue/plugin"
)

func main() {
	var job struct {
		Vue    string
		Server bool
		Paths  []string
	}
	if err := json.NewDecoder(os.Stdin).Decode(&job); err != nil {
		log.Fatal(err)
	}
	options := plugin.Options{Vue: job.Vue, Server: &job.Server, Mode: "production"}
	options.Preprocess.PostCSS.Off = true
	modules := make([]map[string]string, len(job.Paths))
	for i, path := range job.Paths {
		result := plugin.Compile(path, plugin.CompileOptions{Options: options})
		modules[i] = map[string]string{"code": result.Code}
		if len(result.Errors) > 0 {
			modules[i]["error"] = result.Errors[0].Text
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(modules); err != nil {
		log.Fatal(err)
	}
}
