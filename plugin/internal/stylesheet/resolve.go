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
	// Links and other schemes, "~pkg", "/root-relative", an empty url() and percent escapes. esbuild reads the rest
	// as css-loader does. The filters run on every import, and joined into one they would take ten times as long.
	filters := []string{`^(?:[~/]|[a-zA-Z][-+.a-zA-Z0-9]+:|$)`, `%`}
	if l.build.InitialOptions.Packages == api.PackagesExternal {
		filters[0] = `^(?:[^.]|$)` // esbuild would take url(img.png) for a package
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
	if own || !inCSS {
		return api.OnResolveResult{}, nil
	}
	if (style.Reference{URL: args.Path}).IsRemote() {
		// esbuild knows these schemes, and an @import with any other may be for a plugin.
		scheme, _, _ := strings.Cut(args.Path, ":")
		known := scheme == "data" || scheme == "http" || scheme == "https" || args.Kind == api.ResolveCSSImportRule
		return api.OnResolveResult{External: !known}, nil
	}
	// If this fails, esbuild goes on to report the reference.
	return l.current.Load().resolveIn(request{args.Path, args.ResolveDir, args.Kind}, args.Importer).link, nil
}

type request struct {
	reference, dir string
	kind           api.ResolveKind
}

// A resolution is the answer to a request. Its link is zero if there is none.
type resolution struct {
	link
	byManifest bool // a package names the file as its style sheet, which esbuild does not know
}

// resolve finds what a reference in the style sheet at path stands for.
func (p *pass) resolve(reference, path string, kind api.ResolveKind) (link, bool) {
	found := p.resolveIn(request{reference, filepath.Dir(path), kind}, path)
	return found.link, found.Path != ""
}

func (p *pass) resolveIn(r request, importer string) resolution {
	if found, ok := p.resolved.Load(r); ok {
		return found.(resolution)
	}
	var found resolution
	if strings.HasPrefix(r.reference, "/") && !p.isProjectFile(r.reference) {
		found.link = p.fromSiteRoot(r, importer)
	} else {
		found = p.search(r, importer)
	}
	if r.kind == api.ResolveCSSURLToken {
		found.link = p.asAsset(found.link)
	}
	p.resolved.Store(r, found)
	return found
}

// fromSiteRoot resolves a reference such as "/a.png": a public file, a file of the project, or one that only the server has.
func (p *pass) fromSiteRoot(r request, importer string) link {
	hooks := p.config.Hooks
	if hooks.PublicURL != nil {
		if address, ok := hooks.PublicURL(r.reference); ok {
			return link{Path: address, External: true}
		}
	}
	if hooks.Rules.RootURLs && !strings.Contains(r.reference, "..") {
		if found := p.search(request{"." + r.reference, p.emitter.Root, r.kind}, importer); found.Path != "" {
			return found.link
		}
	}
	return link{Path: r.reference, External: true}
}

// isProjectFile tells the absolute path of a file, as an alias leaves it, from a URL of the site.
func (p *pass) isProjectFile(reference string) bool {
	return strings.HasPrefix(reference, filepath.ToSlash(p.emitter.Root)+"/") && exists(withoutSuffix(reference))
}

// search returns the first reading of a reference that can be resolved.
func (p *pass) search(r request, importer string) resolution {
	for _, specifier := range readings(r.reference) {
		var named string
		if r.kind != api.ResolveCSSURLToken {
			named = p.config.Runner.PackageSheet(specifier, r.dir)
		}
		if p.build.InitialOptions.Packages == api.PackagesExternal {
			specifier = bundled(specifier, r.dir)
		}
		result := p.build.Resolve(specifier, api.ResolveOptions{Importer: importer, Namespace: "file", ResolveDir: r.dir, Kind: r.kind, PluginData: ownRequest{}})
		found := link{Path: result.Path, External: result.External, Namespace: result.Namespace, Suffix: result.Suffix, PluginData: result.PluginData}
		// An alias, a plugin or a file beside the sheet may lead out of the package, and then wins.
		elsewhere := len(result.Errors) == 0 && (result.External || !paths.InPackage(result.Path) && paths.IsStylesheet(result.Path))
		if named != "" && named != result.Path && !elsewhere {
			return resolution{link{Path: named, Namespace: "file"}, true}
		}
		if len(result.Errors) == 0 {
			return resolution{link: found}
		}
	}
	return resolution{}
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
	for location := range paths.InModules(path, dir) {
		if exists(location) || exists(location+".css") {
			return filepath.ToSlash(location) + specifier[len(path):]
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
	name, _ := style.Reference{URL: reference}.Split()
	return name
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
