package plugin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/tsconfig"
)

// typeFiles holds the files that types are imported from, and all that was learnt in finding them.
// It serves while no file can be expected to change.
type typeFiles struct {
	byRequest memo.Map[[2]string, foundFile] // by the request and the importer's folder
	byPath    memo.Map[string, foundFile]
	files     memo.Map[string, string]         // by a path that may lack its extension
	packages  memo.Map[string, *paths.Package] // by their place in a node_modules folder
	manifests memo.Map[string, bool]           // whether a folder has a package.json
	others    memo.Map[[2]string, string]      // what esbuild has found, by the specifier and the folder of the importing package
	configs   tsconfig.Finder
}

// resolveTypes finds the file that TypeScript would read for an import in dir, or returns "".
func (in *inputs) resolveTypes(specifier, dir string) string {
	s := in.session
	switch {
	case filepath.IsAbs(specifier):
		return in.typesAt(specifier)
	case paths.IsRelative(specifier):
		return in.typesAt(filepath.Join(dir, specifier))
	}
	for _, path := range append(mappedPaths(in.types.configs.Nearest(dir, readIfPresent), specifier, dir), s.hooks.Aliases.Locate(specifier, dir)) {
		if found := in.typesAt(path); found != "" {
			return found
		}
	}
	if found := in.typesOfPackage(specifier, dir); found != "" {
		return found
	}
	root := in.packageFolder(dir)
	return in.types.others.Get([2]string{specifier, root}, func() string {
		// esbuild also knows the "imports" of package.json and the host's resolvers, but each question takes long.
		for _, suffix := range []string{"", ".d.ts", "/index.d.ts"} {
			found := s.build.Resolve(specifier+suffix, api.ResolveOptions{ResolveDir: root, Kind: api.ResolveJSImportStatement})
			if found.External {
				return ""
			}
			if found.Namespace == "file" {
				return in.typesAt(found.Path)
			}
		}
		return ""
	})
}

// packageFolder returns the nearest folder with a package.json, or else dir itself.
func (in *inputs) packageFolder(dir string) string {
	for parent := range paths.Ancestors(dir) {
		if in.types.manifests.Get(parent, func() bool { return paths.IsFile(filepath.Join(parent, "package.json")) }) {
			return parent
		}
	}
	return dir
}

func readIfPresent(path string) (*source.File, error) {
	if !paths.IsFile(path) {
		return nil, nil
	}
	return disk.ReadFile(path)
}

// mappedPaths returns where the "paths" and the "baseUrl" of a config lead an import in dir.
func mappedPaths(config *tsconfig.Config, specifier, dir string) (candidates []string) {
	if config == nil {
		return nil
	}
	config = config.For(filepath.Join(dir, "index.ts"))
	if targets, star, ok := paths.BestMatch(config.Paths, specifier); ok {
		for _, target := range targets {
			candidates = append(candidates, filepath.Clean(strings.Replace(target, "*", star, 1)))
		}
	}
	if config.BaseURL != "" {
		candidates = append(candidates, filepath.Join(config.BaseURL, specifier))
	}
	return candidates
}

// typesAt returns the file that holds the types of the module at a path, which may lack its extension, or "".
func (in *inputs) typesAt(path string) string {
	if path == "" {
		return ""
	}
	return in.types.files.Get(path, func() string {
		for _, candidate := range typeFilesFor(path) {
			if paths.IsFile(candidate) {
				return candidate
			}
		}
		return ""
	})
}

func typeFilesFor(path string) (candidates []string) {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	switch extension {
	case ".ts", ".tsx", ".mts", ".cts":
		return []string{path, path + ".d.ts"}
	case ".vue":
		return []string{stem + ".d.vue.ts", path, path + ".d.ts", path + ".ts"}
	case ".js", ".jsx", ".mjs", ".cjs":
		typed := strings.Replace(extension, "j", "t", 1)
		return []string{stem + typed, stem + ".d" + typed, stem + ".ts", stem + ".tsx", stem + ".d.ts"}
	}
	index := filepath.Join(path, "index")
	return []string{
		path + ".ts", path + ".tsx", path + ".d.ts", index + ".ts", index + ".tsx", index + ".d.ts",
		path + ".mts", path + ".d.mts", path + ".cts", path + ".d.cts", path + ".vue", index + ".vue",
	}
}

// typesOfPackage looks in the package that a specifier names, and then in its package under @types.
func (in *inputs) typesOfPackage(specifier, from string) string {
	name, subpath := paths.SplitPackage(specifier)
	for _, name := range []string{name, "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)} {
		for dir := range paths.InModules(name, from) {
			found := in.types.packages.Get(dir, func() *paths.Package { return paths.ReadPackage(dir) })
			if found == nil {
				continue
			}
			if path := in.typesInPackage(found, subpath); path != "" {
				return path
			}
		}
	}
	return ""
}

func (in *inputs) typesInPackage(p *paths.Package, subpath string) string {
	entries := append(p.Exported(subpath, "types", "import", "default"), subpath)
	if subpath == "" {
		entries = append(entries, p.Field("types"), p.Field("typings"), p.Field("main"), "index")
	}
	entries = slices.DeleteFunc(entries, func(entry string) bool { return entry == "" })
	for _, entry := range entries {
		for _, candidate := range append(versionedTypes(p, entry), entry) {
			if path := in.typesAt(filepath.Join(p.Dir, candidate)); path != "" {
				return path
			}
		}
	}
	return ""
}

// versionedTypes returns where the "typesVersions" of a package lead the latest TypeScript from one of its paths.
func versionedTypes(p *paths.Package, entry string) (candidates []string) {
	ranges, _ := p.Manifest["typesVersions"].(map[string]any)
	newest := ""
	for name := range ranges {
		if !strings.Contains(name, "<") {
			newest = max(newest, name)
		}
	}
	patterns, _ := ranges[newest].(map[string]any)
	match, star, ok := paths.BestMatch(patterns, strings.TrimPrefix(entry, "./"))
	if !ok || p.Manifest["exports"] != nil {
		return nil
	}
	targets, _ := match.([]any)
	for _, target := range targets {
		pattern, _ := target.(string)
		candidates = append(candidates, strings.Replace(pattern, "*", star, 1))
	}
	return candidates
}
