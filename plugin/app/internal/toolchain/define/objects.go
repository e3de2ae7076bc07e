// Package define does what esbuild's Define option cannot for process.env and import.meta.env:
// it writes an object out where it is used whole, and makes every other key a constant.
package define

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/output"
)

// Objects maps placeholders to the code of objects.
//
// esbuild can define an object only by importing it into every module, used or not, which costs
// a twentieth of a build. So it gets a placeholder, which is replaced in its output. That is as long
// as the object and holds its hash, so source maps and the hashes in file names stay right.
type Objects map[string]string

// Expression returns what to define a name as, given its value in JSON.
func (o Objects) Expression(json string) string {
	if !strings.HasPrefix(json, "{") && !strings.HasPrefix(json, "[") {
		return json
	}
	placeholder := "$esvue" + output.Hash([]byte(json))
	// As a member it can be assigned to, which a literal cannot.
	code := fmt.Sprintf("%-*s", len(placeholder), "({v:"+source.EscapeNonASCII(json)+"})")
	placeholder += strings.Repeat("_", len(code)-len(placeholder))
	o[placeholder] = code
	return placeholder + ".v"
}

// Fill replaces the placeholders in code that esbuild has written.
func (o Objects) Fill(code []byte) {
	for text, object := range o {
		placeholder := []byte(text)
		for rest := code; ; {
			at := bytes.Index(rest, placeholder)
			if at < 0 {
				break
			}
			copy(rest[at:], object)
			rest = rest[at+len(object):]
		}
	}
}

// Plugin returns the plugin that fills a build's outputs. Plugins that come after it see them so.
func (o Objects) Plugin() api.Plugin {
	return api.Plugin{Name: "esvue-app", Setup: func(build api.PluginBuild) {
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			for _, file := range result.OutputFiles {
				if !strings.HasSuffix(file.Path, ".map") { // options can give a script any extension
					o.Fill(file.Contents)
				}
			}
			return api.OnEndResult{}, nil
		})
	}}
}
