package files

import (
	"path/filepath"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// ID tells a package from any other, and from its other versions.
func ID(p *paths.Package) string { return p.Dir + "@" + p.Version }

// Package finds a package as Node does, from the first of dirs that sees one. It may return nil.
func (s *Snapshot) Package(name string, dirs ...string) *paths.Package {
	for _, from := range dirs {
		for location := range paths.InModules(name, from) {
			if p := s.packages.Get(location, func() *paths.Package { return paths.ReadPackage(location) }); p != nil {
				return p
			}
		}
	}
	return nil
}

// PackageSheet returns the file that a package's manifest gives for a CSS @import in dir, or "".
func (s *Snapshot) PackageSheet(specifier, dir string) string {
	if _, aliased := s.project.Aliases.Apply(specifier); aliased || paths.IsRelative(specifier) || filepath.IsAbs(specifier) {
		return ""
	}
	name, rest := paths.SplitPackage(specifier)
	p := s.Package(name, dir)
	if p == nil || s.IsFile(filepath.Join(dir, specifier)) || s.IsFile(filepath.Join(dir, specifier+".css")) {
		return ""
	}
	for _, entry := range css.entriesOf(p, rest) {
		if file := filepath.Join(p.Dir, entry); css.reads(entry) && s.IsFile(file) {
			return file
		}
	}
	return ""
}

// entriesOf returns what a package's manifest gives for a subpath such as "" or "/themes/dark", the best first.
func (r Rule) entriesOf(p *paths.Package, subpath string) []string {
	conditions := manifestNames[r]
	if conditions == nil {
		return nil
	}
	entries := p.Exported(subpath, append(conditions, "browser", "production", "import", "require", "default")...)
	if subpath == "" || subpath == "/" {
		for _, field := range conditions {
			entries = append(entries, p.Field(field))
		}
		entries = append(entries, p.Field("main"))
	}
	return entries
}
