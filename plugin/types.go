package plugin

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// resolveTypes finds the file that TypeScript would read for an import.
func (s *session) resolveTypes(specifier, dir string) (path string, ok bool) {
	if paths.IsRelative(specifier) {
		return findTypesFile(filepath.Join(dir, specifier))
	}
	if path, ok = findPackageTypes(specifier, dir); ok {
		return path, true
	}
	// An alias, or a package whose declarations lie beside its code.
	for _, suffix := range []string{"", ".d.ts", "/index.d.ts"} {
		if path, ok = s.resolve(specifier+suffix, dir); ok {
			return findTypesFile(path)
		}
	}
	return "", false
}

func findTypesFile(path string) (string, bool) {
	var candidates []string
	switch extension := filepath.Ext(path); extension {
	case ".ts", ".tsx", ".mts", ".cts", ".vue":
		candidates = []string{path, path + ".d.ts"}
	case ".js", ".jsx", ".mjs", ".cjs":
		stem, typed := strings.TrimSuffix(path, extension), strings.Replace(extension, "j", "t", 1)
		candidates = []string{stem + typed, stem + ".tsx", stem + ".d" + typed, stem + ".d.ts"}
	default:
		for _, stem := range []string{path, filepath.Join(path, "index")} {
			candidates = append(candidates, stem+".ts", stem+".tsx", stem+".d.ts", stem+".vue")
		}
	}
	for _, candidate := range candidates {
		if isRegularFile(candidate) {
			return candidate, true
		}
	}
	return "", false
}

func findPackageTypes(specifier, from string) (string, bool) {
	name, subpath, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		var inner string
		inner, subpath, _ = strings.Cut(subpath, "/")
		name += "/" + inner
	}
	for _, name := range []string{name, "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)} {
		dir, m, ok := findPackage(name, from)
		if !ok {
			continue
		}
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved // where pnpm keeps the package's own dependencies
		}
		entry := cmp.Or(subpath, m.Types, m.Typings)
		if exports, ok := m.Exports.(map[string]any); ok {
			entry = cmp.Or(typesCondition(exports[strings.TrimSuffix("./"+subpath, "/")]), entry)
		}
		if path, ok := findTypesFile(filepath.Join(dir, entry)); ok {
			return path, true
		}
	}
	return "", false
}

// typesCondition returns the path that an entry of "exports" gives to TypeScript.
func typesCondition(entry any) string {
	conditions, ok := entry.(map[string]any)
	if !ok {
		path, _ := entry.(string)
		return path
	}
	return cmp.Or(typesCondition(conditions["types"]), typesCondition(conditions["import"]), typesCondition(conditions["default"]))
}
