package vitehost

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A question is what resolveId is asked.
type question struct {
	Request  string `json:"request"`
	Importer string `json:"importer"`
}

// A resolution is the answer of the first plugin that has one. Its ID is empty if none has.
type resolution struct {
	ID       string
	External any // false, or how it is external
	Group    group
}

// natively marks a request that the plugins have had their say on.
type natively struct{}

func (h *Host) resolve(build api.PluginBuild, args api.OnResolveArgs) (api.OnResolveResult, error) {
	if path, ok := args.PluginData.(componentPath); ok {
		return api.OnResolveResult{Path: string(path)}, nil
	}
	// Vite finds what CSS refers to without its plugins. A request with data is one that esvue has made.
	isScript := args.Kind == api.ResolveJSImportStatement || args.Kind == api.ResolveJSDynamicImport || args.Kind == api.ResolveJSRequireCall
	if !isScript || args.PluginData != nil || strings.HasPrefix(args.Path, "esvue") {
		return api.OnResolveResult{}, nil
	}
	request, _ := h.config.Aliases.Apply(args.Path)
	found, err := h.ask(question{filepath.ToSlash(request), h.idOf(args.Importer)})
	if err != nil || found.ID == "" {
		return api.OnResolveResult{}, err
	}
	options := api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: natively{}}
	// Vite's own resolver comes after the first group.
	if found.Group != pre && len(build.Resolve(args.Path, options).Errors) == 0 {
		return api.OnResolveResult{}, nil
	}
	path := pathOf(found.ID)
	switch {
	case found.External != nil && found.External != false:
		return api.OnResolveResult{Path: found.ID, External: true}, nil
	case filepath.IsAbs(path) && paths.IsFile(path):
		return api.OnResolveResult{Path: path, Suffix: found.ID[len(path):]}, nil
	}
	return api.OnResolveResult{Path: h.pose(found.ID)}, nil
}

func (h *Host) ask(q question) (*resolution, error) {
	found := &resolution{}
	p, err := h.ready()
	if err != nil {
		return nil, err
	}
	groups := allGroups
	if paths.IsRelative(q.Request) && paths.InPackage(q.Importer) {
		groups = []group{pre} // Vite would find the file before the others are asked
	}
	if !p.has("resolveId", groups) {
		return found, nil
	}
	if cached, ok := h.resolved.Load(q); ok {
		return cached.(*resolution), nil
	}
	if _, err := h.call(p, node.Request{Function: "resolve", Params: q}, q.Request+"\n"+q.Importer, found); err != nil {
		return nil, err
	}
	h.resolved.Store(q, found)
	return found, nil
}

// pose returns the path of a file that a virtual module poses as, so that it is compiled as any file of the project is.
// The path does not depend on where the project is.
func (h *Host) pose(id string) string {
	extension := languageOf(id)
	if !slices.Contains([]string{".jsx", ".ts", ".tsx", ".vue", ".json"}, extension) && !paths.IsStylesheet(extension) {
		extension = ".js"
	}
	dir, path := h.config.Root, pathOf(strings.TrimPrefix(id, "\x00"))
	if strings.HasPrefix(path, dir+string(filepath.Separator)) {
		dir = filepath.Dir(path) // its relative imports start there
	}
	local := strings.ReplaceAll(id, filepath.ToSlash(h.config.Root), "")
	words := strings.FieldsFunc(strings.TrimSuffix(pathOf(local), extension), func(c rune) bool {
		return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	})
	hash := sha256.Sum256([]byte(local))
	posed := filepath.Join(dir, fmt.Sprintf("%.60s-%x.virtual%s", strings.Join(words, "-"), hash[:4], extension))
	h.posing.Store(posed, id)
	return posed
}

// idOf returns the id by which plugins know the module at a path.
func (h *Host) idOf(path string) string {
	if id, ok := h.posing.Load(path); ok {
		return id.(string)
	}
	return filepath.ToSlash(path)
}

// Resolves reports whether a plugin has a module for a URL in a page.
func (h *Host) Resolves(url, page string) bool {
	found, err := h.ask(question{url, filepath.ToSlash(page)})
	return err == nil && found.ID != ""
}
