package sass

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/bep/godartsass/v2"

	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

// An Install is a copy of Sass.
type Install struct {
	ID      string         // changes whenever its behaviour may
	Package *paths.Package // nil for one on PATH
	Binary  string         // empty if it needs Node
	Version func() string  // it may have to run the program
}

func inPackage(p *paths.Package, binary string) *Install {
	return &Install{ID: files.ID(p), Package: p, Binary: binary, Version: func() string { return p.Version }}
}

// Find returns the Sass that is nearest to a folder, or else the one on PATH, or else nil.
func Find(snapshot *files.Snapshot, from string) *Install {
	for dir := range paths.Ancestors(from) {
		if p := paths.ReadPackage(filepath.Join(dir, "node_modules", "sass-embedded")); p != nil {
			return inPackage(p, binaryOf(snapshot, p))
		}
		if p := paths.ReadPackage(filepath.Join(dir, "node_modules", "sass")); p != nil {
			return inPackage(p, "")
		}
	}
	binary, err := exec.LookPath("sass")
	if err != nil {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(binary); err == nil && paths.InPackage(resolved) {
		if p := snapshot.Package("sass", filepath.Dir(resolved)); p != nil && filepath.Dir(resolved) == p.Dir {
			return inPackage(p, "") // npm install -g sass
		}
	}
	return &Install{ID: stamp(binary), Binary: binary, Version: sync.OnceValue(func() string {
		version, _ := godartsass.Version(binary) // Compile reports a program that does not work
		return version.CompilerVersion
	})}
}

// stamp stands for a program's version, which a cached build may not start a process to ask for.
func stamp(binary string) string {
	resolved, _ := filepath.EvalSymlinks(binary)
	parts := []any{resolved}
	for _, path := range []string{resolved, filepath.Join(filepath.Dir(resolved), "src", "sass.snapshot")} {
		if info, err := os.Stat(path); err == nil {
			parts = append(parts, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprint(parts...)
}

// binaryOf returns the program that sass-embedded installed for this machine. Before 1.63 that
// spoke another protocol and had another name, so those versions are run through Node.
func binaryOf(snapshot *files.Snapshot, embedded *paths.Package) string {
	platform, program := runtime.GOOS, "sass"
	if platform == "windows" {
		platform, program = "win32", "sass.bat"
	}
	platforms := []string{platform, platform + "-musl"}
	if snapshot.IsFile("/etc/alpine-release") {
		platforms = platforms[1:]
	}
	arch := strings.NewReplacer("amd64", "x64", "386", "ia32").Replace(runtime.GOARCH)
	for _, platform := range platforms {
		if p := snapshot.Package("sass-embedded-"+platform+"-"+arch, embedded.Dir); p != nil {
			if binary := filepath.Join(p.Dir, "dart-sass", program); snapshot.IsFile(binary) {
				return binary
			}
		}
	}
	return ""
}
