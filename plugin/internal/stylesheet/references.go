package stylesheet

import (
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// adapted is what it takes for esbuild to follow the references of some CSS as the former tools do.
type adapted struct {
	edits    []source.Edit
	links    linkList
	missing  []string // files to watch for
	warnings source.Diagnostics
}

// adaptReferences respells the references that esbuild would get wrong.
func (p *pass) adaptReferences(css source.Text, path string) (a adapted) {
	for _, r := range style.References(css) {
		if r.IsRemote() {
			continue
		}
		target, redirected := p.redirect(r, path)
		if p.isKeptMissing(r, path) {
			a.keepMissing(css, r, path)
			target, redirected = link{Path: r.URL, External: true}, true
		}
		if redirected {
			a.edits = append(a.edits, r.Replace(a.links.add(target)))
		} else if first := css.Code[r.Start]; !r.Import && (first == '"' || first == '\'') {
			a.edits = append(a.edits, r.Replace(r.URL)) // esbuild ignores a string in image-set()
		}
	}
	return a
}

// redirect returns the module for a reference, if esbuild would not come to it by itself.
func (p *pass) redirect(r style.Reference, path string) (link, bool) {
	if !r.Import {
		if name, _ := r.Split(); p.hasLoader(name) {
			return link{}, false
		}
		target, _ := p.resolve(r.URL, path, api.ResolveCSSURLToken)
		return target, target.Namespace == assetNamespace
	}
	found := p.resolveIn(request{r.URL, filepath.Dir(path), api.ResolveCSSImportRule}, path)
	if !p.isSheet(found.link) {
		return link{}, false
	}
	// A sheet with exports loads as JavaScript. A fault in the sheet is reported when it loads.
	if u, sheet, _ := p.compileFile(p.fileUnit(found.Path, found.Suffix), nil); sheet.Exports != nil {
		return p.rulesOf(u), true
	}
	return found.link, found.byManifest
}

// isKeptMissing reports whether a url() names no file, and is to be left for the browser.
func (p *pass) isKeptMissing(r style.Reference, path string) bool {
	if r.Import || !p.config.Hooks.Rules.KeepsMissingURLs {
		return false
	}
	if name := r.RelativePath(); name != "" && exists(filepath.Join(filepath.Dir(path), name)) {
		return false // much cheaper than resolving
	}
	_, ok := p.resolve(r.URL, path, api.ResolveCSSURLToken)
	return !ok
}

func (a *adapted) keepMissing(css source.Text, r style.Reference, path string) {
	a.missing = append(a.missing, expectedPath(r.URL, path))
	if !paths.InPackage(path) {
		a.warnings.Add(css.Errorf(r.Start, r.End, "%q is no file of the project, so the browser will ask for it as it is written", r.URL))
	}
}

// assetNamespace holds the files that a url() names and that have no loader, by their paths from the root.
const assetNamespace = "esvue-asset"

// asAsset returns the module that a url() gets for a file.
func (l *Loader) asAsset(target link) link {
	if target.External || target.Namespace != "file" || l.hasLoader(target.Path) {
		return target
	}
	return link{Path: paths.Relative(l.emitter.Root, target.Path), Namespace: assetNamespace, Suffix: target.Suffix}
}

func (l *Loader) hasLoader(path string) bool {
	_, extension := l.hostLoader(path)
	return extension != ""
}

func (l *Loader) loadAsset(args api.OnLoadArgs) (api.OnLoadResult, error) {
	path := paths.Absolute(l.emitter.Root, filepath.FromSlash(args.Path))
	content, err := os.ReadFile(path)
	return api.OnLoadResult{Contents: new(string(content)), Loader: AssetLoader(l.build.InitialOptions), WatchFiles: []string{path}}, err
}

// AssetLoader returns the loader for an image, a font or a like file for which a build has chosen none.
func AssetLoader(options *api.BuildOptions) api.Loader {
	if options.Outdir == "" && options.Outfile == "" {
		return api.LoaderDataURL // there is nowhere to put a file
	}
	return api.LoaderFile
}
