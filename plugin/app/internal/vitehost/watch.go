package vitehost

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// A watchList holds what a result depends on besides its input.
type watchList struct{ files, dirs []string }

// newWatchList sorts the paths that plugins gave to addWatchFile. A glob stands for its fixed folder.
func newWatchList(watched []string) watchList {
	var list watchList
	slices.Sort(watched)
	for _, path := range slices.Compact(watched) {
		info, err := os.Stat(path)
		switch {
		case err == nil && info.IsDir():
			list.dirs = append(list.dirs, path)
		case err != nil && strings.ContainsAny(path, "*{"):
			dir, _ := doublestar.SplitPattern(filepath.ToSlash(path))
			list.dirs = append(list.dirs, filepath.FromSlash(dir))
		default:
			list.files = append(list.files, path)
		}
	}
	return list
}

func (l watchList) addTo(files, dirs *[]string) {
	*files = append(*files, l.files...)
	*dirs = append(*dirs, l.dirs...)
}

func (l watchList) covers(path string) bool {
	_, isListed := slices.BinarySearch(l.files, path)
	return isListed || slices.ContainsFunc(l.dirs, func(dir string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) })
}

// inputs returns the files and folders that the plugins depend on as a whole.
func (h *Host) inputs() watchList {
	var watched []string
	for path := range h.watchedAtStart.Range {
		watched = append(watched, path.(string))
	}
	if p, err := h.ready(); err == nil {
		watched = append(watched, p.Files...)
	}
	return newWatchList(watched)
}

// An effect is how much of the plugins' work a change to a file undoes.
type effect uint8

const (
	noEffect effect = iota
	// ownEffect undoes the results that watch the file.
	ownEffect
	// exportsEffect runs buildStart again, in which plugins read what the project's scripts export.
	exportsEffect
	// listingEffect sets the plugins up again. They list components and routes once, and learn of others only from Vite's server.
	listingEffect
	// configEffect undoes everything.
	configEffect
)

// Changed tells the host which files have changed since the last build.
func (h *Host) Changed(changed []string) {
	changed = slices.DeleteFunc(slices.Clone(changed), isGenerated)
	if len(changed) == 0 {
		return
	}
	p, err := h.ready()
	if err != nil || !p.process.IsRunning() {
		h.undo(configEffect, nil)
		return
	}
	worst := noEffect
	for _, path := range changed {
		e := h.effectOf(path, p)
		if e == ownEffect || e == exportsEffect {
			if _, err := h.notify(p, "watchChange", filepath.ToSlash(path), map[string]string{"event": "update"}); err != nil {
				e = listingEffect // fresh plugins need not be told
			}
		}
		worst = max(worst, e)
	}
	h.undo(worst, changed)
}

// isGenerated reports whether a path is one of those that plugins and editors write, on which no build depends.
func isGenerated(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, ".d.ts") || strings.HasPrefix(name, ".") || strings.Contains(name, ".timestamp-")
}

func (h *Host) effectOf(path string, p *plugins) effect {
	extension := filepath.Ext(path)
	isScript := slices.Contains([]string{".js", ".mjs", ".jsx", ".ts", ".mts", ".tsx"}, extension)
	info, err := os.Stat(path)
	_, isKnown := h.known.Load(path)
	_, isNoticed := h.noticed.Load(path)
	_, isWatched := h.watchedAtStart.Load(path)
	switch {
	case slices.Contains(p.Files, path) || strings.Contains(filepath.Base(path), ".config.") && isScript:
		return configEffect // such as uno.config.ts, which its plugin reads unannounced
	case err != nil && (isKnown || isNoticed || extension == ""):
		h.known.Delete(path)
		h.noticed.Delete(path)
		return listingEffect
	case err != nil:
		return noEffect
	case !isKnown && !isNoticed && (info.IsDir() || isScript || slices.Contains([]string{".vue", ".md", ".svg", ".json", ".yaml", ".yml"}, extension)):
		h.noticed.Store(path, true)
		return listingEffect
	case isScript || isWatched:
		return exportsEffect
	case isKnown || paths.IsStylesheet(path):
		return ownEffect
	}
	return noEffect
}

// undo forgets the results that changes have made stale.
func (h *Host) undo(worst effect, changed []string) {
	for key, value := range h.results.Range {
		r := value.(*result)
		isWatching := slices.ContainsFunc(changed, r.watched.covers)
		// UnoCSS's placeholder stays the same, and after buildStart it cannot be loaded until a build has resolved it again.
		if worst < listingEffect && isLayered(key.(job).id) {
			continue
		}
		// Stylesheets take the longest, and say what they depend on.
		if isWatching || worst == configEffect || worst >= exportsEffect && !r.isStyle || worst > noEffect && r.IsLoaded {
			h.results.Delete(key)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if worst >= listingEffect {
		h.restart()
	} else if worst == exportsEffect {
		h.beginAgain()
	}
}
