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
	case ".css", ".scss", ".sass", ".less", ".styl", ".stylus", ".pcss", ".postcss", ".sss":
		return true
	}
	return false
}

// IsFile reports whether there is something other than a folder at path.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// IsFolder reports whether there is a folder at path.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Ancestors yields dir and each folder above it.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// Absolute returns a path that may be relative as one that starts at dir.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Real returns path with its links resolved, or as it is if they cannot be.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Relative returns path relative to dir with forward slashes, or whole if it has no such form.
func Relative(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, dir); ok && len(rest) > 1 && os.IsPathSeparator(rest[0]) {
		path = rest[1:]
	} else if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// IsInside reports whether a path is a folder or lies in it. Both must be absolute.
func IsInside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
