package paths

import (
	"path/filepath"
	"strings"
)

// Aliases maps the start of a request to an absolute path, or to the start of a request for a package.
type Aliases map[string]string

// NewAliases takes esbuild's Alias option, whose relative targets start at the working directory.
func NewAliases(option map[string]string, workingDir string) Aliases {
	aliases := make(Aliases, len(option))
	for key, target := range option {
		if IsRelative(target) {
			target = filepath.Join(workingDir, target)
		}
		aliases[key] = target
	}
	return aliases
}

// Apply replaces the longest alias that makes up whole segments at the start of a request, as esbuild does.
// It reports whether there was one; if not, it returns the request as it is.
func (a Aliases) Apply(request string) (string, bool) {
	for end := len(request); end > 0; end = strings.LastIndexByte(request[:end], '/') {
		if target, ok := a[request[:end]]; ok {
			return target + request[end:], true
		}
	}
	return request, false
}

// Locate returns the path that a relative or aliased request in the folder dir stands for. It adds no extension
// and does not look at the disk. It returns "" for any other request, and for an alias of a package.
func (a Aliases) Locate(request, dir string) string {
	if IsRelative(request) {
		return filepath.Join(dir, request)
	}
	if target, ok := a.Apply(request); ok && filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return ""
}
