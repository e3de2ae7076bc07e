package vue3

import (
	"embed"
	"io/fs"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
)

//go:embed hot/*.js
var clientFiles embed.FS

var client, _ = fs.Sub(clientFiles, "hot") // the name is valid

// HotClient implements [component.Target].
func (*Target) HotClient() fs.FS { return client }

// writeHotExport starts the export with start, and hands the finished component to the development server's client.
// The client calls useCssVars itself, so that an edit to v-bind() needs no new instance.
func (b *builder) writeHotExport(out *source.Buffer, start string, writeComponent func()) {
	const runtime = `"` + component.RuntimeImport + `"`
	out.Write("import * as __vue from \"vue\";\nimport * as __runtime from ", runtime, ";\n")
	out.Write(start, b.Config.ClientGlobal, `.component("`, b.ID, `", {vue: __vue, `, runtime, ": __runtime})(")
	writeComponent()
	if b.variables.Code != "" {
		out.Write(", (_ctx, _cache, $props, $setup, $data, $options) => (")
		out.Append(b.variables)
		out.Write(")")
	}
	out.Write(")")
}
