package app

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/manifests"
)

// ManifestName is the file in the output folder that holds the Manifest as JSON.
const ManifestName = "esvue-manifest.json"

// A Manifest describes a built application, for its server and for the next build.
type Manifest struct {
	// Version is 2. It is absent from version 1, which has only scripts and styles in common with this.
	Version int `json:"version"`
	// PublicPath is the URL of the output folder. Each URL in an Entry starts with it.
	PublicPath string `json:"publicPath"`
	// Entry is the default entry.
	Entry
	Entries map[string]Entry `json:"entries"`
	// Hashed lists the paths of the files that are named after their content, without their source maps.
	Hashed []string `json:"hashed"`
	// Written is for the next build, which removes what has become stale. It gives away no file's name.
	Written []string `json:"written"`
}

func (b *builder) manifest(result *Result, written []string) ([]byte, error) {
	return indented(Manifest{Version: 2, PublicPath: b.publicPath(), Entry: result.Entry, Entries: result.Entries, Hashed: b.hashed, Written: written})
}

func indented(value any) ([]byte, error) {
	encoded, err := json.MarshalIndent(value, "", "  ")
	return append(encoded, '\n'), err
}

// addManifests adds those in other tools' formats that the settings ask for.
func (b *builder) addManifests(result *Result) error {
	build := manifests.Build{Output: b.splitter.Output, PublicPath: b.publicPath()}
	for _, s := range b.sites {
		from := slices.Concat([]string{""}, s.imports)[len(s.imports)]
		if s.script == "" && s.pagePath != "" {
			from = b.request(s.pagePath)
		}
		build.Sources = append(build.Sources, strings.TrimPrefix(from, "./"))
	}
	forServer := build.Vue3Server
	if b.vueMajor() == 2 {
		forServer = build.Vue2Server
	}
	for _, wanted := range []struct {
		path string
		make func() any
	}{{b.settings.ViteManifest, build.Vite}, {b.settings.SSRManifest, forServer}} {
		if wanted.path == "" {
			continue
		}
		content, err := indented(wanted.make())
		if err != nil {
			return err
		}
		result.Files = append(result.Files, File{filepath.ToSlash(filepath.Clean(wanted.path)), content})
	}
	return nil
}
