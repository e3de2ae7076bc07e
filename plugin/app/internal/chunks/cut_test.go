package chunks

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// A host can upgrade esbuild without us. Output of another shape must be an error, not a broken page.
func TestUnknownOutputIsAnError(t *testing.T) {
	const helpers, target = "var h=f=>f;", "var n={},i=h(()=>{run()});"
	for importer, want := range map[string]string{
		"var m=h(()=>{Promise.resolve().then(()=>(i(),n))});":   "",
		"var m=h(()=>{Promise.resolve().then(i).then(()=>n)});": "import() of b.js in a.js has an unknown form",
		"run();":                "a.js is not wrapped in a function",
		"var m=other(()=>{0});": "a.js is not wrapped by a helper",
		"var m=h(()=>{":         "in a.js: this bracket is never closed",
	} {
		p := &program{Splitter: new(Splitter), assets: new(assets), meta: &metafile{inputs: map[string]input{
			"a.js": {Imports: []edge{{Path: "b.js", Kind: dynamicImport}}, Format: "esm"}, "b.js": {Format: "esm"},
		}}}
		p.options.MinifyWhitespace = true
		shares := members[share]{{"b.js", share{len(target)}}, {"a.js", share{len(importer)}}}
		err := p.readModules(helpers+target+importer+"\n", outputFile{Inputs: shares}, api.FormatESModule)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", importer, err)
		}
	}
	for _, minified := range []bool{true, false} {
		if _, _, err := cut("a();\nb();\n", members[share]{{"a.js", share{7}}, {"b.js", share{5}}}, false, minified); err == nil {
			t.Error("sizes that do not fit were accepted")
		}
	}
}
