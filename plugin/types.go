package plugin

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// resolveTypes finds the file that TypeScript would read for an import in dir, or returns "".
func (in *inputs) resolveTypes(specifier, dir string) string {
	s := in.session
	aliases := s.aliases
	if s.hooks.Aliases != nil {
		aliases = s.hooks.Aliases
	}
	if filepath.IsAbs(specifier) {
		return in.typesAt(specifier)
	}
	if path := aliases.Locate(specifier, dir); path != "" {
		if found := in.typesAt(path); found != "" || paths.IsRelative(specifier) {
			return found
		}
	}
	if found := in.typesOfPackage(specifier, dir); found != "" {
		return found
	}
	// esbuild knows the paths of tsconfig.json, the imports of package.json and the host's resolvers.
	for _, suffix := range []string{"", ".d.ts", "/index.d.ts"} {
		if path, ok := s.resolve(specifier+suffix, dir); ok {
			return in.typesAt(path)
		}
	}
	return ""
}

// typesAt returns the file that holds the types of the module at a path, which may lack its extension, or "".
func (in *inputs) typesAt(path string) string {
	return in.types.byModule.get(path, func() string {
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
			found := in.types.packages.get(dir, func() *paths.Package { return paths.ReadPackage(dir) })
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
	entries := []string{exportedTypes(p.Manifest["exports"], strings.TrimSuffix("./"+subpath, "/")), subpath}
	if subpath == "" {
		entries = append(entries, p.Field("types"), p.Field("typings"), p.Field("main"), "index")
	}
	for _, entry := range entries {
		if entry == "" {
			continue
		}
		if path := in.typesAt(filepath.Join(p.Dir, entry)); path != "" {
			return path
		}
	}
	return ""
}

// exportedTypes returns the path that the "exports" of a package give TypeScript for a subpath such as "./a".
func exportedTypes(exports any, subpath string) string {
	entries, _ := exports.(map[string]any)
	if entry, ok := entries[subpath]; ok {
		return typesCondition(entry)
	}
	if subpath == "." {
		return typesCondition(exports)
	}
	path, longest := "", ""
	for pattern, entry := range entries {
		prefix, suffix, isPattern := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(subpath, prefix)
		star, hasSuffix := strings.CutSuffix(rest, suffix)
		longestPrefix, _, _ := strings.Cut(longest, "*")
		if isPattern && hasPrefix && hasSuffix && cmp.Or(len(prefix)-len(longestPrefix), len(pattern)-len(longest)) > 0 {
			path = strings.ReplaceAll(typesCondition(entry), "*", star)
			longest = pattern
		}
	}
	return path
}

// typesCondition returns the path that an entry of "exports" gives to TypeScript.
func typesCondition(entry any) string {
	switch entry := entry.(type) {
	case string:
		return entry
	case []any:
		if len(entry) > 0 {
			return typesCondition(entry[0])
		}
	case map[string]any:
		return cmp.Or(typesCondition(entry["types"]), typesCondition(entry["import"]), typesCondition(entry["default"]))
	}
	return ""
}
