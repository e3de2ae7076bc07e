package paths

import (
	"cmp"
	"encoding/json"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/esvue/esvue/plugin/internal/disk"
)

// A Package is a folder that npm installed, or that holds a package.json.
type Package struct {
	// Dir has its links resolved, so that the package's own dependencies can be found from it.
	Dir           string
	Name, Version string
	// Manifest is the whole package.json. It is nil if that is missing or malformed.
	Manifest map[string]any
}

// ReadPackage reads the package in a folder, and returns nil if there is no such folder.
// A folder with no package.json counts, because a package of stylesheets needs none.
func ReadPackage(dir string) *Package {
	if !IsFolder(dir) {
		return nil
	}
	p := &Package{Dir: Real(dir)}
	if file, err := disk.ReadFile(filepath.Join(p.Dir, "package.json")); err == nil {
		_ = json.Unmarshal([]byte(file.Content), &p.Manifest) // esbuild reports one that is malformed
	}
	p.Name = p.Field("name")
	p.Version = p.Field("version")
	return p
}

// FindPackage returns the package that a module in the folder from would import by a name, or nil.
func FindPackage(name, from string) *Package {
	for dir := range InModules(name, from) {
		if p := ReadPackage(dir); p != nil {
			return p
		}
	}
	return nil
}

// InModules yields the paths at which Node looks for a request such as "vue" or "vue/dist", nearest first.
func InModules(request, from string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := range Ancestors(from) {
			if !yield(filepath.Join(dir, "node_modules", filepath.FromSlash(request))) {
				return
			}
		}
	}
}

// Field returns a string in the package's package.json, or "".
func (p *Package) Field(name string) string {
	value, _ := p.Manifest[name].(string)
	return value
}

// MajorMinor reads the first version in a text such as "2.7.16" or "^5.4". What is missing is 0.
func MajorMinor(version string) (major, minor int) {
	number := func(text string) int {
		value, _ := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
		return value
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(version, "^~=v "), ".")
	return number(first), number(rest)
}

// SplitPackage splits the request "@scope/name/file" into "@scope/name" and "file".
func SplitPackage(request string) (name, rest string) {
	name, rest, _ = strings.Cut(request, "/")
	if !strings.HasPrefix(name, "@") || rest == "" {
		return name, rest
	}
	inScope, rest, _ := strings.Cut(rest, "/")
	return name + "/" + inScope, rest
}

// BestMatch returns the entry for a name, or else for the most specific pattern with a "*" that fits it,
// as in a package's exports and in the paths of tsconfig.json.
func BestMatch[V any](entries map[string]V, name string) (entry V, star string, ok bool) {
	if exact, ok := entries[name]; ok {
		return exact, "", true
	}
	var best, bestPrefix string
	for pattern := range entries {
		prefix, suffix, isPattern := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		middle, hasSuffix := strings.CutSuffix(rest, suffix)
		if isPattern && hasPrefix && hasSuffix && cmp.Or(len(prefix)-len(bestPrefix), len(pattern)-len(best)) > 0 {
			best = pattern
			bestPrefix = prefix
			star = middle
		}
	}
	return entries[best], star, best != ""
}
