// Package paths answers the questions about paths that the plugin and plugin/app both ask.
package paths

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// InPackage reports whether a path leads through a node_modules folder.
func InPackage(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}

// IsRelative reports whether an import's request starts from the importer's folder.
func IsRelative(request string) bool {
	return strings.HasPrefix(request, "./") || strings.HasPrefix(request, "../") || request == "." || request == ".."
}

// IsStylesheet reports whether a file holds CSS, or something that compiles to it.
func IsStylesheet(path string) bool {
	switch filepath.Ext(path) {
	case ".css", ".scss", ".sass", ".less", ".styl", ".stylus", ".pcss", ".postcss":
		return true
	}
	return false
}

// IsFile reports whether there is something other than a folder at path.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Ancestors yields dir and each folder above it.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}
