package chunks

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// pathsOf lists each path once: two stylesheets may have come out alike.
func pathsOf(files []*file) []string {
	list, seen := []string{}, map[string]bool{}
	for _, f := range files {
		if f != nil && !seen[f.path] {
			list = append(list, f.path)
			seen[f.path] = true
		}
	}
	return list
}

func (p *program) describe(pl *plan, loaders []*file) Output {
	slices.Sort(p.assets.hashed)
	out := Output{Hashed: slices.Compact(p.assets.hashed), Assets: p.assets.sources}
	for i, entry := range pl.entries {
		out.Entries = append(out.Entries, Entry{
			Name: entry.name, Scripts: pathsOf(append(entry.scriptFiles(), loaders[i])),
			Styles: pathsOf(entry.styleFiles()), Preloads: pathsOf(pl.preloads(entry)),
		})
	}
	for _, lazy := range pl.lazies {
		scripts, styles := pathsOf(lazy.scriptFiles()), pathsOf(lazy.styleFiles())
		for _, m := range lazy.targets {
			out.Lazy = append(out.Lazy, Lazy{Source: m.name, Script: m.key, Scripts: scripts, Styles: styles})
		}
	}
	if p.ListModules {
		out.FilesOf = pl.filesByModule()
	}
	return out
}

// preloads returns the chunks that an entry shares with others, and the lazy ones that ask for it.
// A file with a fixed name is fetched with a query, so it would be fetched twice.
func (pl *plan) preloads(entry *root) (files []*file) {
	for _, c := range entry.chunks {
		if len(c.roots) > 1 {
			files = append(files, c.file)
		}
	}
	for _, lazy := range pl.lazies {
		if lazy.preload && covers(&lazy.reachedBy, &entry.reachedBy) {
			all := append(lazy.scriptFiles(), lazy.styleFiles()...)
			files = append(files, slices.DeleteFunc(all, func(f *file) bool { return f.url != URL(f.path) })...)
		}
	}
	return files
}

func (pl *plan) filesByModule() map[string][]string {
	files := map[string][]string{}
	for _, c := range pl.chunks {
		for _, m := range c.modules {
			files[m.name] = []string{}
			if c.file != nil {
				files[m.name] = []string{c.file.path}
			}
		}
	}
	for _, g := range pl.groups {
		for _, sheet := range g.sheets {
			if g.file != nil {
				files[sheet] = append(files[sheet], g.file.path)
			}
		}
	}
	return files
}

// rewriteMetafile makes the metafile describe our scripts in place of esbuild's one.
func (p *program) rewriteMetafile(result *api.BuildResult, pl *plan, loaders []*file) (string, error) {
	type described struct {
		Imports    []struct{}       `json:"imports"`
		Exports    []string         `json:"exports"`
		EntryPoint string           `json:"entryPoint,omitempty"`
		Inputs     map[string]share `json:"inputs"`
		Bytes      int              `json:"bytes"`
	}
	var meta struct {
		Inputs  json.RawMessage       `json:"inputs"`
		Outputs map[string]*described `json:"outputs"`
	}
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return "", err
	}
	clear(meta.Outputs)
	at := func(name string) *described {
		return meta.Outputs[paths.Relative(p.Root, filepath.Join(p.options.Outdir, name))]
	}
	for _, f := range result.OutputFiles {
		meta.Outputs[paths.Relative(p.Root, f.Path)] = &described{Imports: []struct{}{}, Exports: []string{}, Inputs: map[string]share{}, Bytes: len(f.Contents)}
	}
	for name, input := range p.assets.sources {
		at(name).Inputs[input] = share{at(name).Bytes}
	}
	for _, c := range pl.chunks {
		to := c.file
		if to == nil {
			to = loaders[slices.Index(pl.entries, c.roots[0])]
		}
		for _, m := range c.modules {
			at(to.path).Inputs[m.name] = share{len(m.code)}
		}
		if len(c.roots) == 1 {
			at(to.path).EntryPoint = c.roots[0].targets[len(c.roots[0].targets)-1].name
		}
	}
	encoded, err := json.MarshalIndent(meta, "", "  ")
	return string(encoded) + "\n", err
}
