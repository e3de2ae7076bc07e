package vitehost

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

var allGroups = []group{pre, early, late, post}

// The stages of each kind of module. Vite compiles TypeScript and stylesheets before the early group, and components after it.
var (
	rawScript         = stage{name: "rawScript", LoadGroups: allGroups, Groups: []group{pre}}
	compiledScript    = stage{name: "compiledScript", Groups: []group{early, late, post}}
	inlineScript      = stage{name: "inlineScript", Groups: allGroups}
	rawComponent      = stage{name: "rawComponent", LoadGroups: allGroups, Groups: []group{pre, early}}
	compiledComponent = stage{name: "compiledComponent", Groups: []group{late, post}}
	unreadStyle       = stage{name: "unreadStyle", LoadGroups: allGroups, Groups: []group{}}
	rawStyle          = stage{name: "rawStyle", Groups: []group{pre}, isStyle: true}
	compiledStyle     = stage{name: "compiledStyle", Groups: []group{early, late}, isStyle: true}
	asset             = stage{name: "asset", LoadGroups: []group{pre}, Groups: []group{pre, early}, OnlyIfLoaded: true}
)

// Attach sets the hooks through which plugins see components, scripts and stylesheets.
func (h *Host) Attach(hooks *extension.Hooks) {
	hooks.ReadSource = h.readSource
	hooks.RewriteScript = h.rewriteScript
	hooks.Styles.Read = h.readSource
	hooks.Styles.Before = h.styleTransform(rawStyle)
	hooks.Styles.After = h.styleTransform(compiledStyle)
	hooks.Styles.Tools.PostCSSHost = h.postCSSHost
}

// read passes the module at a path, which need not be on disk, through its first stage.
func (h *Host) read(path, query string, s stage) (source.Text, *result, error) {
	id := h.idOf(path) + query
	file, readErr := disk.ReadFile(pathOf(id))
	if readErr != nil {
		file = source.NewFile("", "")
	}
	needsText := !s.OnlyIfLoaded // an asset may be too large to read as text
	s.OnlyIfLoaded = s.OnlyIfLoaded || readErr != nil
	r, err := h.transform(id, s, file.Text(), false)
	if err == nil && readErr != nil && needsText && !r.IsLoaded {
		err = readErr
		if id != filepath.ToSlash(path)+query {
			err = fmt.Errorf("a Vite plugin resolves %q, but none loads it", id)
		}
	}
	if r.IsLoaded && err == nil {
		return source.NewFile(path, r.Steps[len(r.Steps)-1].Code).Text(), r, nil
	}
	return r.apply(file.Text()), r, err
}

func (h *Host) readSource(path string) (*source.File, error) {
	text, _, err := h.read(path, "", firstStage(path))
	if err == nil && paths.IsStylesheet(path) && strings.Contains(text.Code, unoPlaceholder) {
		css, err := h.fillLayers(text.Code)
		return source.NewFile(path, css), err
	}
	return source.NewFile(path, text.Code), err
}

func firstStage(path string) stage {
	switch {
	case filepath.Ext(path) == ".vue":
		return rawComponent
	case paths.IsStylesheet(path):
		return unreadStyle
	}
	return rawScript
}

// watchedInReading returns what the first stage of a file depends on. The hooks that read files cannot say it, so later ones do.
func (h *Host) watchedInReading(path string) watchList {
	if first, ok := h.results.Load(job{h.idOf(path), firstStage(path).name}); ok {
		return first.(*result).watched
	}
	return watchList{}
}

func (h *Host) rewriteScript(module extension.Script) (extension.Rewritten, error) {
	id, s := h.idOf(module.Path), compiledScript
	if filepath.Ext(module.Path) == ".vue" {
		s = compiledComponent
	}
	if part := strings.TrimPrefix(module.Suffix, "?"); part != "" && filepath.Ext(module.Path) == ".vue" {
		id += "?vue&type=" + part + "&lang.js"
	}
	rewritten, err := h.finishScript(id, s, module)
	h.watchedInReading(module.Path).addTo(&rewritten.WatchFiles, &rewritten.WatchDirs)
	return rewritten, err
}

// RewriteInline passes a page's inline module script through every plugin, under the id that Vite gives it.
func (h *Host) RewriteInline(module extension.Script, index int) (extension.Rewritten, error) {
	id := fmt.Sprintf("%s?html-proxy&index=%d.js", h.idOf(module.Path), index)
	return h.finishScript(id, inlineScript, module)
}

// finishScript passes a script through its last stage, and then through Config.Rewrite.
func (h *Host) finishScript(id string, s stage, module extension.Script) (extension.Rewritten, error) {
	r, err := h.transform(id, s, module.Code, module.Dialect&js.TS != 0)
	var rewritten extension.Rewritten
	if err == nil {
		module.Code = r.apply(module.Code)
		if len(r.Steps) > 0 {
			module.Dialect &^= js.TS
		}
		rewritten, err = h.config.Rewrite(module)
		rewritten.PlainJS = len(r.Steps) > 0
	}
	r.watched.addTo(&rewritten.WatchFiles, &rewritten.WatchDirs)
	return rewritten, err
}

func (h *Host) styleTransform(s stage) stylesheet.Transform {
	return func(sheet stylesheet.Source) (stylesheet.Transformed, error) {
		r, err := h.transform(h.styleID(sheet), s, sheet.Text, false)
		transformed := stylesheet.Transformed{Text: r.apply(sheet.Text)}
		r.watched.addTo(&transformed.WatchFiles, &transformed.WatchDirs)
		h.watchedInReading(sheet.Path).addTo(&transformed.WatchFiles, &transformed.WatchDirs)
		return transformed, err
	}
}

// styleID returns the id by which plugin-vue asks for a style block, or else the file's.
func (h *Host) styleID(sheet stylesheet.Source) string {
	id := h.idOf(sheet.Path)
	if sheet.Index < 0 {
		return id
	}
	id += fmt.Sprintf("?vue&type=style&index=%d", sheet.Index)
	if sheet.Scoped {
		id += "&scoped=" + sheet.ID
	}
	if sheet.Module {
		return id + "&lang.module." + cmp.Or(sheet.Lang, "css")
	}
	return id + "&lang." + cmp.Or(sheet.Lang, "css")
}

// languageOf returns the extension that an id says that its module has.
func languageOf(id string) string {
	path, query, _ := strings.Cut(id, "?")
	parameters := strings.Split(query, "&")
	if at := slices.IndexFunc(parameters, func(p string) bool { return strings.HasPrefix(p, "lang.") }); at >= 0 {
		path = parameters[at]
	}
	return filepath.Ext(path)
}

// pathOf returns the file that an id names, if it names one.
func pathOf(id string) string {
	path, _, _ := strings.Cut(id, "?")
	return filepath.FromSlash(path)
}
