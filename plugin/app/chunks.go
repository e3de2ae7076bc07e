package app

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/chunks/barrels"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/extension"
)

// appOptions returns esbuild's options for an application, as the host has left them.
func (p *project) appOptions() api.BuildOptions {
	options := p.commonOptions()
	names := path.Join(filepath.ToSlash(p.settings.AssetsDir), "[name]-[hash]")
	options.EntryNames, options.ChunkNames, options.AssetNames = names, names, names
	if !p.options.serving { // updates rely on hashed names
		options.EntryNames = cmp.Or(p.settings.EntryNames, names)
		options.ChunkNames = cmp.Or(p.settings.ChunkNames, names)
		options.AssetNames = cmp.Or(p.settings.AssetNames, names)
	}
	options.Splitting, options.Format = true, api.FormatESModule
	options.PublicPath = p.settings.PublicPath
	if options.MainFields == nil {
		// As in webpack, require() takes the same build of a package as import does.
		options.MainFields = []string{"browser", "module", "main"}
	}
	if p.options.Esbuild != nil {
		p.options.Esbuild(&options)
	}
	options.Splitting = options.Splitting && options.Format == api.FormatESModule
	// The page runs classic scripts. Their loader does the waiting, so it works in any browser.
	options.Supported = merged(map[string]bool{"top-level-await": true, "import-meta": false}, options.Supported)
	define := map[string]string{"import.meta.url": "document.baseURI"}
	if p.toolchain.Chunks().NoCurrentScript {
		define["document.currentScript"] = "null"
	}
	options.Define = merged(define, options.Define)
	options.PublicPath = normalPublicPath(options.PublicPath)
	p.env["BASE_URL"] = options.PublicPath
	return options
}

// checkOutputOptions refuses options about the output that a build could not honour.
func (p *project) checkOutputOptions(options api.BuildOptions) error {
	for _, name := range p.settings.Compress {
		if !slices.Contains(output.Encodings(), name) {
			return fmt.Errorf(`"compress" cannot hold %q, only %q`, name, output.Encodings())
		}
	}
	switch {
	case !p.isApp():
		return nil
	case len(p.settings.Entries) > 0 && p.settings.Entry != "":
		return errors.New(`"entries" replaces "entry", so set only one of them`)
	case options.Outfile != "":
		return errors.New("an app is more than one file: use --outdir, or name the files to bundle")
	case options.GlobalName != "":
		return errors.New("an app has no exports to give a global name: name the files to bundle")
	}
	for _, template := range []string{options.EntryNames, options.ChunkNames, options.AssetNames} {
		if template != "" && !filepath.IsLocal(template) {
			return fmt.Errorf("the name %q leads out of the output folder", template)
		}
	}
	return nil
}

// expandBarrels adds the step that lets esbuild drop a library's unused modules from chunks.
func expandBarrels(hooks *extension.Hooks, expander *barrels.Expander) {
	rewrite := hooks.RewriteScript
	hooks.RewriteScript = func(script extension.Script) (extension.Rewritten, error) {
		script.Code = expander.Expand(script.Path, script.Code)
		return rewrite(script)
	}
}

// chunkGlobals lists the injected names for the splitter to bind. A project that has "provide" is left
// to esbuild, which leaves out each provided module that nothing uses.
func (b *builder) chunkGlobals() chunks.Globals {
	tokens, err := js.Scan(b.forms.globals.module, 0)
	if err != nil || b.forms.globals.module == "" || len(b.settings.Provide) > 0 {
		return chunks.Globals{}
	}
	globals := chunks.Globals{Request: "esvue:globals"}
	for statement := range tokens.Imports() {
		for _, exported := range statement.Specifiers {
			globals.Names = append(globals.Names, exported.Alias)
		}
	}
	return globals
}

func (b *builder) newSplitter(vue vueConfig) *chunks.Splitter {
	return &chunks.Splitter{
		Root: b.root, ChunkRules: b.toolchain.Chunks(), Globals: b.chunkGlobals(),
		StylesInScripts: vue.InjectStyles || vue.ShadowMode, Waits: b.forms.sheetWaits, IsPure: b.barrels.IsPure, Composer: &b.composer,
		// Servers that read Vite's manifest load its files with type="module".
		LoaderAlone: b.settings.ViteManifest != "", ListModules: b.settings.SSRManifest != "",
		Inputs: func() (inputs []chunks.Input) {
			for _, s := range b.sites {
				inputs = append(inputs, chunks.Input{Name: s.name, Requests: s.imports})
			}
			return inputs
		},
	}
}
