// Package manifests describes a build in the formats that servers written for other tools read.
package manifests

import (
	"maps"
	"slices"

	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Build is what the manifests describe.
type Build struct {
	chunks.Output
	// Sources holds the script or page that each entry was built from, relative to the project.
	Sources    []string
	PublicPath string
}

// A viteChunk has no "imports": servers would preload those as modules, which ours are not.
// An entry's file fetches what it needs by itself.
type viteChunk struct {
	File           string   `json:"file"`
	Name           string   `json:"name,omitempty"`
	Source         string   `json:"src"`
	IsEntry        bool     `json:"isEntry,omitempty"`
	IsDynamicEntry bool     `json:"isDynamicEntry,omitempty"`
	CSS            []string `json:"css,omitempty"`
}

// Vite returns what Vite writes to .vite/manifest.json.
func (b Build) Vite() any {
	manifest := map[string]viteChunk{}
	for file, input := range b.Assets {
		manifest[chunks.FileOf(input)] = viteChunk{File: file, Source: chunks.FileOf(input)}
	}
	for _, lazy := range b.Lazy {
		if source := chunks.FileOf(lazy.Source); len(lazy.Scripts) > 0 {
			name := chunks.BaseName(source)
			manifest[source] = viteChunk{File: lazy.Scripts[len(lazy.Scripts)-1], Name: name, Source: source, IsDynamicEntry: true, CSS: lazy.Styles}
		}
	}
	for i, entry := range b.Entries {
		if len(entry.Scripts) == 0 {
			continue
		}
		chunk := viteChunk{File: entry.Scripts[len(entry.Scripts)-1], Name: entry.Name, Source: b.Sources[i], IsEntry: true, CSS: entry.Styles}
		if paths.IsStylesheet(chunk.Source) && len(entry.Styles) > 0 {
			chunk.File, chunk.CSS = entry.Styles[0], nil
		}
		manifest[chunk.Source] = chunk
	}
	return manifest
}

// lazyFiles returns, for each source file, the URLs below the public path that a page which renders
// it must load besides those of the default entry.
func (b Build) lazyFiles() map[string][]string {
	initial := slices.Concat(b.Entries[0].Scripts, b.Entries[0].Styles)
	files := map[string][]string{}
	add := func(module string, names []string) {
		list := append([]string{}, files[chunks.FileOf(module)]...)
		for _, name := range names {
			if !slices.Contains(initial, name) && !slices.Contains(list, chunks.URL(name)) {
				list = append(list, chunks.URL(name))
			}
		}
		files[chunks.FileOf(module)] = list
	}
	for _, lazy := range b.Lazy {
		add(lazy.Source, slices.Concat(lazy.Scripts, lazy.Styles))
	}
	for _, module := range slices.Sorted(maps.Keys(b.FilesOf)) {
		add(module, b.FilesOf[module])
	}
	return files
}

// Vue3Server returns what Vite writes to ssr-manifest.json: the URLs for each of a render's context.modules.
func (b Build) Vue3Server() any {
	files := b.lazyFiles()
	for _, list := range files {
		for i := range list {
			list[i] = b.PublicPath + list[i]
		}
	}
	return files
}

// Vue2Server returns the clientManifest of vue-server-renderer.
func (b Build) Vue2Server() any {
	manifest := struct {
		PublicPath string           `json:"publicPath"`
		All        []string         `json:"all"`
		Initial    []string         `json:"initial"`
		Async      []string         `json:"async"`
		Modules    map[string][]int `json:"modules"`
	}{PublicPath: b.PublicPath, Async: []string{}, Modules: map[string][]int{}}
	for _, name := range slices.Concat(b.Entries[0].Scripts, b.Entries[0].Styles) {
		manifest.Initial = append(manifest.Initial, chunks.URL(name))
	}
	files, indexes := b.lazyFiles(), map[string]int{}
	for _, source := range slices.Sorted(maps.Keys(files)) {
		for _, file := range files[source] {
			if _, ok := indexes[file]; !ok {
				indexes[file] = len(manifest.Initial) + len(manifest.Async)
				manifest.Async = append(manifest.Async, file)
			}
			manifest.Modules[source] = append(manifest.Modules[source], indexes[file])
		}
	}
	manifest.All = slices.Concat(manifest.Initial, manifest.Async)
	return manifest
}
