package stylesheet

import (
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A link is a module that has been resolved already. Generated code imports it by its number,
// so no path needs a spelling that survives "?", "#" and other plugins.
type link = api.OnResolveResult

// A linkList is the PluginData of a module that imports links.
type linkList []link

const linkPrefix = "esvue-link:"

// add returns the specifier that imports target.
func (list *linkList) add(target link) string {
	*list = append(*list, target)
	return linkPrefix + strconv.Itoa(len(*list)-1)
}

// index is the inverse of add.
func (list linkList) index(specifier string) (int, bool) {
	number, ok := strings.CutPrefix(specifier, linkPrefix)
	i, err := strconv.Atoi(number)
	return i, ok && err == nil && i >= 0 && i < len(list)
}

// ownRequest marks our calls to esbuild's resolver, which come back through our callback.
type ownRequest struct{}

func (l *Loader) registerResolvers() {
	// Links, "~pkg", "/root-relative" and percent escapes. esbuild reads the rest as css-loader does.
	// They run on every import, and joined into one they would take ten times as long.
	filters := []string{`^(?:` + linkPrefix + `|~|/)`, `%`}
	if l.build.InitialOptions.Packages == api.PackagesExternal {
		filters[0] = `^[^.]` // esbuild would take url(img.png) for a package
	}
	for _, filter := range filters {
		l.build.OnResolve(api.OnResolveOptions{Filter: filter}, callback.Guard(l.onResolve))
	}
}

func (l *Loader) onResolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if links, ok := args.PluginData.(linkList); ok {
		if i, ok := links.index(args.Path); ok {
			return links[i], nil
		}
	}
	_, own := args.PluginData.(ownRequest)
	inCSS := args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule
	if own || !inCSS || (style.Reference{URL: args.Path}).IsRemote() {
		return api.OnResolveResult{}, nil
	}
	// If this fails, esbuild goes on to report the reference.
	target, _ := l.current.Load().resolveIn(request{args.Path, args.ResolveDir, args.Kind}, args.Importer)
	return target, nil
}

type request struct {
	reference, dir string
	kind           api.ResolveKind
}

// resolve finds what a reference in the style sheet at path stands for.
func (p *pass) resolve(reference, path string, kind api.ResolveKind) (link, bool) {
	return p.resolveIn(request{reference, filepath.Dir(path), kind}, path)
}

func (p *pass) resolveIn(r request, importer string) (link, bool) {
	if strings.HasPrefix(r.reference, "/") && !p.isProjectFile(r.reference) {
		return link{Path: r.reference, External: true}, true
	}
	found, ok := p.resolved.Load(r)
	if !ok {
		found = p.search(r, importer)
		p.resolved.Store(r, found)
	}
	target := found.(link)
	return target, target.Path != ""
}

// isProjectFile tells the absolute path of a file, as an alias leaves it, from a URL of the site.
func (p *pass) isProjectFile(reference string) bool {
	return strings.HasPrefix(reference, filepath.ToSlash(p.emitter.Root)+"/") && exists(withoutSuffix(reference))
}

// search returns the first reading of a reference that esbuild can resolve, or the zero link.
func (p *pass) search(r request, importer string) link {
	for _, specifier := range readings(r.reference) {
		if p.build.InitialOptions.Packages == api.PackagesExternal {
			specifier = bundled(specifier, r.dir)
		}
		result := p.build.Resolve(specifier, api.ResolveOptions{Importer: importer, Namespace: "file", ResolveDir: r.dir, Kind: r.kind, PluginData: ownRequest{}})
		if len(result.Errors) == 0 {
			return link{Path: result.Path, External: result.External, Namespace: result.Namespace, Suffix: result.Suffix, PluginData: result.PluginData}
		}
	}
	return link{}
}

// readings lists the specifiers that a reference may stand for, the likeliest first.
func readings(reference string) []string {
	spellings := []string{reference}
	path := withoutSuffix(reference)
	if decoded, err := url.PathUnescape(path); err == nil && decoded != path {
		spellings = []string{decoded + reference[len(path):], reference}
	}
	var list []string
	for _, spelling := range spellings {
		// In "~/assets" the tilde is itself an alias.
		if module, ok := strings.CutPrefix(spelling, "~"); ok && module != "" && module[0] != '/' {
			list = append(list, module)
		}
		list = append(list, spelling)
	}
	return list
}

// bundled returns a specifier that esbuild resolves although the build leaves packages external:
// Node can load a package at run time, but a browser cannot load a part of a style sheet from one.
func bundled(specifier, dir string) string {
	path := filepath.FromSlash(withoutSuffix(specifier))
	if strings.HasPrefix(specifier, ".") || filepath.IsAbs(path) {
		return specifier
	}
	if exists(filepath.Join(dir, path)) {
		return "./" + specifier
	}
	for parent := range paths.Ancestors(dir) {
		modules := filepath.Join(parent, "node_modules")
		if exists(filepath.Join(modules, path)) || exists(filepath.Join(modules, path+".css")) {
			return filepath.ToSlash(modules) + "/" + specifier
		}
	}
	return specifier
}

// expectedPath returns the file whose creation would most likely mend a broken reference in the
// style sheet at path. esbuild does not watch what a plugin fails to resolve.
func expectedPath(reference, path string) string {
	return filepath.Join(filepath.Dir(path), filepath.FromSlash(withoutSuffix(readings(reference)[0])))
}

func withoutSuffix(reference string) string {
	if end := strings.IndexAny(reference, "?#"); end > 0 {
		return reference[:end]
	}
	return reference
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
