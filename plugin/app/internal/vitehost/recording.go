package vitehost

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

// A recording holds all that the plugins answered in one build. While the project, its packages and the
// environment are as they were, the next build takes its answers from there and does not start Node.
//
// It is all or nothing, as plugins carry state from one module to the next.
type recording struct {
	Plugins json.RawMessage
	Answers map[string]json.RawMessage // by callKey
	Stamps  stamps

	mu sync.Mutex
}

// repeatable lists the starts of the names of plugins whose answers depend only on the project's files.
// Any other may read the clock, run git or ask a server.
var repeatable = []string{
	"unplugin-auto-import", "unplugin-icons", "unplugin-vue-", "vue-macros-", "vue-router", "vite-plugin-vue-layouts", "vite-plugin-pages",
	"@tailwindcss/vite:", "unocss:", "svg-loader", "vite:svg-icons", "prismjs", "vuetify:",
}

// maxStamped is the most files that a project with a recording may have.
const maxStamped = 50_000

// stamps tell whether files have changed.
type stamps struct {
	Sources      uint64
	Declarations uint64 // the content of .d.ts files, which plugins write as they work
}

func callKey(function string, params any, code string) string {
	encoded, _ := json.Marshal(params) // it is about to be sent as JSON
	key := cache.NewKey(function, string(encoded), code)
	return hex.EncodeToString(key[:12])
}

func (r *recording) get(key string) json.RawMessage {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Answers[key]
}

func (r *recording) add(key string, answer json.RawMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Answers[key] = answer
}

func (h *Host) recordingKey() cache.Key {
	config, _ := json.Marshal(h.config) // it is sent as JSON too
	// A shell changes these from one command to the next.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"_", "OLDPWD", "PWD", "SHLVL"}, name)
	})
	slices.Sort(environment)
	parts := []string{script().Source, configs.Vite.Source, string(config), h.config.TSConfig}
	return cache.NewKey(slices.Concat(parts, h.config.Drop, h.config.Env, environment)...)
}

// openRecording returns the recording of an earlier build if it still holds, and reports whether it does.
// Otherwise it returns an empty one, or nil if this build cannot be recorded.
func (h *Host) openRecording() (r *recording, holds bool) {
	if h.config.Cache == nil {
		return nil, false
	}
	now, ok := h.stamp()
	if !ok {
		return nil, false
	}
	r = &recording{}
	if json.Unmarshal(h.config.Cache.Get(h.recordingKey()), r) == nil && r.Stamps == now {
		return r, true
	}
	return &recording{Stamps: now, Answers: map[string]json.RawMessage{}}, false
}

// saveRecording stores what the plugins have answered, if they would answer the same again.
func (h *Host) saveRecording(p *plugins) {
	r := p.recording
	if r == nil || p.process == nil || !h.isRepeatable(p) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	now, ok := h.stamp()
	if !ok || now.Sources != r.Stamps.Sources {
		return // a file has changed during the build
	}
	r.Stamps = now
	if encoded, err := json.Marshal(r); err == nil {
		h.config.Cache.Put(h.recordingKey(), encoded)
	}
}

func (h *Host) isRepeatable(p *plugins) bool {
	for _, name := range p.Names {
		if !slices.ContainsFunc(repeatable, func(start string) bool { return strings.HasPrefix(name, start) }) {
			return false
		}
	}
	used := slices.Clone(p.Files)
	for path := range h.known.Range {
		used = append(used, path.(string))
	}
	for path := range h.watched.Range {
		used = append(used, path.(string))
	}
	// A workspace's other packages are not stamped.
	usesOthers := slices.ContainsFunc(used, func(path string) bool {
		return !strings.HasPrefix(path+string(filepath.Separator), h.config.Root+string(filepath.Separator)) && !paths.InPackage(path) && filepath.IsAbs(path) && exists(path)
	})
	return !usesOthers && !p.HasPostCSS && len(p.Hooks["writeBundle"])+len(p.Hooks["closeBundle"]) == 0
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// stamp sums up the project's files and its installed packages. It reports false if it cannot.
func (h *Host) stamp() (stamps, bool) {
	sources, declarations := xxhash.New(), xxhash.New()
	add := func(path string) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(sources, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	count := 0
	err := filepath.WalkDir(h.config.Root, func(path string, entry fs.DirEntry, err error) error {
		count++
		switch {
		case err != nil || count > maxStamped:
			return fs.ErrInvalid
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git" || path == h.config.OutDir && path != h.config.Root):
			return fs.SkipDir
		case entry.IsDir():
		case strings.HasSuffix(path, ".d.ts"):
			content, _ := os.ReadFile(path) // one that cannot be read counts as empty
			fmt.Fprintln(declarations, path, xxhash.Sum64(content))
		default:
			add(path)
		}
		return nil
	})
	for dir := range paths.Ancestors(h.config.Root) {
		modules := filepath.Join(dir, "node_modules")
		entries, _ := os.ReadDir(modules) // most folders have none
		for _, entry := range entries {
			// Hidden files are the records of package managers, and hidden folders are caches.
			if entry.Name()[0] != '.' || !entry.IsDir() {
				add(filepath.Join(modules, entry.Name()))
			}
		}
	}
	return stamps{sources.Sum64(), declarations.Sum64()}, err == nil
}
