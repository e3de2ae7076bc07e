package files

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// A Package is an installed npm package.
type Package struct {
	Dir     string // with symlinks resolved, so that its own dependencies can be found from it
	Version string

	manifest map[string]any
}

// ID tells the package from any other, and from its other versions.
func (p *Package) ID() string { return p.Dir + "@" + p.Version }

// Package finds a package as Node does, from the first of dirs that sees one. It may return nil.
func (s *Snapshot) Package(name string, dirs ...string) *Package {
	for _, from := range dirs {
		for dir := range Upward(from) {
			if p := s.PackageIn(dir, name); p != nil {
				return p
			}
		}
	}
	return nil
}

// PackageIn returns the package in dir's own node_modules, or nil.
func (s *Snapshot) PackageIn(dir, name string) *Package {
	modules := filepath.Join(dir, "node_modules")
	if s.kindOf(modules) != folder {
		return nil
	}
	location := filepath.Join(modules, name)
	return s.packages.Get(location, func() *Package {
		if s.kindOf(location) != folder {
			return nil
		}
		p := &Package{Dir: location}
		if resolved, err := filepath.EvalSymlinks(location); err == nil {
			p.Dir = resolved
		}
		// A folder of stylesheets needs no manifest.
		if data, err := os.ReadFile(filepath.Join(p.Dir, "package.json")); err == nil && json.Unmarshal(data, &p.manifest) == nil {
			p.Version, _ = p.manifest["version"].(string)
		}
		return p
	})
}

// splitPackage splits "@scope/name/file" into "@scope/name" and "file".
func splitPackage(specifier string) (name, rest string) {
	name, rest, _ = strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		var second string
		second, rest, _ = strings.Cut(rest, "/")
		name += "/" + second
	}
	return name, rest
}

// InPackage reports whether path belongs to a dependency.
func InPackage(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}
