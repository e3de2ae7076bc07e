package resolve

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/paths"
)

func (r *resolver) redirectPackage(s search) redirect {
	name, rest := paths.SplitPackage(s.request)
	inPackage := paths.InPackage(s.dir + "/")
	isHidden := !inPackage && r.hidden.Get(name, func() bool { return r.isInRoot(name) })
	isOptional := inPackage && r.Rules.MissingPeer != "" && r.isOptionalPeer(name, s.dir)
	mayBeUnexported := r.Rules.IgnoresExports && rest != ""
	mayBeUMD := r.Rules.ModuleBeforeUMD && rest == "" && !s.isRequire
	if !isHidden && !isOptional && !mayBeUnexported && !mayBeUMD {
		return redirect{}
	}
	for folder := range paths.InModules(name, s.dir) {
		switch p := r.packageIn(folder); {
		case p == nil:
			continue
		case mayBeUnexported && !mayExport(p, "./"+rest):
			return redirect{request: "./" + rest, dir: folder}
		case mayBeUMD && r.ignoresExportsOf(p) && browserIsUMD(p):
			return redirect{request: "./" + p.Field("module"), dir: folder}
		case mayBeUMD && r.ignoresExportsOf(p) && p.Manifest["exports"] != nil:
			return redirect{request: "./" + p.Field("browser"), dir: folder}
		case isHidden:
			return redirect{request: s.request, dir: folder} // no tsconfig.json applies in there
		}
		return redirect{}
	}
	if isOptional {
		return redirect{request: s.request, dir: s.dir, isMissing: true}
	}
	return redirect{}
}

func (r *resolver) packageIn(folder string) *paths.Package {
	return r.packages.Get(folder, func() *paths.Package { return paths.ReadPackage(folder) })
}

// isInRoot reports whether a root holds something that has a package's name.
func (r *resolver) isInRoot(name string) bool {
	return slices.ContainsFunc(r.Roots, func(root string) bool {
		file := filepath.Join(root, name)
		return paths.IsFolder(file) || hasAny(file, knownExtensions)
	})
}

// isOptionalPeer reports whether the package that holds a folder can do without another.
func (r *resolver) isOptionalPeer(name, dir string) bool {
	const modules = "/node_modules/"
	slashed := filepath.ToSlash(dir) + "/"
	start := strings.LastIndex(slashed, modules) + len(modules)
	owner, _ := paths.SplitPackage(slashed[start:])
	p := r.packageIn(filepath.FromSlash(slashed[:start] + owner))
	if p == nil {
		return false
	}
	peers, _ := p.Manifest["peerDependenciesMeta"].(map[string]any)
	peer, _ := peers[name].(map[string]any)
	return peer["optional"] == true
}

// mayExport reports whether esbuild may find a subpath in a package: it has no exports, or they have a key for it.
func mayExport(p *paths.Package, subpath string) bool {
	exports, _ := p.Manifest["exports"].(map[string]any)
	for key := range exports {
		prefix, suffix, isPattern := strings.Cut(key, "*")
		if key == subpath || isPattern && strings.HasPrefix(subpath, prefix) && strings.HasSuffix(subpath, suffix) && path.Ext(subpath) != "" {
			return true
		}
	}
	return p.Manifest["exports"] == nil
}

// ignoresExportsOf reports whether a package's "browser" field, and not its exports, decides its entry.
func (r *resolver) ignoresExportsOf(p *paths.Package) bool {
	exports := p.Manifest["exports"]
	return exports == nil || r.Rules.BrowserBeforeMJS && p.Field("browser") != "" && strings.HasSuffix(exportedEntry(exports), ".mjs")
}

// exportedEntry returns the file that an import in a browser gets from a package's exports, or "".
func exportedEntry(exports any) string {
	choices, isObject := exports.(map[string]any)
	if !isObject {
		file, _ := exports.(string)
		return file
	}
	for _, key := range []string{".", "browser", "import", "module", "default"} {
		if file := exportedEntry(choices[key]); file != "" {
			return file
		}
	}
	return ""
}

// browserIsUMD reports whether a package has an ES module, and a build for browsers that is not one.
func browserIsUMD(p *paths.Package) bool {
	browser := p.Field("browser")
	if browser == "" || p.Field("module") == "" || p.Field("module") == browser {
		return false
	}
	code, err := os.ReadFile(filepath.Join(p.Dir, browser))
	if err != nil {
		return false
	}
	tokens, _ := js.ScanModule(string(code), 0) // esbuild reports a file that is broken
	for i := 0; i < len(tokens.List); i = tokens.Next(i) {
		if _, ok := tokens.ImportAt(i); ok || tokens.Text(i) == "export" && !tokens.IsMember(i) {
			return false
		}
	}
	return true
}
