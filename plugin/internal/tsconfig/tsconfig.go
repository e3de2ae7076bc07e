// Package tsconfig reads a tsconfig.json or jsconfig.json, with the files that it extends and refers to.
package tsconfig

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Reader returns the file at a path, or nil if there is none.
type Reader func(path string) (*source.File, error)

// A Config is a file with all that it inherits. Its paths are absolute.
type Config struct {
	// Options are the compilerOptions, apart from baseUrl and paths.
	Options map[string]any
	BaseURL string
	Paths   map[string][]string
	// References are the projects that the file itself refers to.
	References []*Config

	pathsDir                string // the folder of the file that set Paths
	files, include, exclude []string
}

// Load reads the file at an absolute path. It returns nil if there is none.
func Load(path string, read Reader) (*Config, error) {
	return load(path, read, map[string]bool{})
}

func load(path string, read Reader, loaded map[string]bool) (*Config, error) {
	if loaded[path] {
		return nil, nil
	}
	loaded[path] = true
	l := loader{read: read, dir: filepath.Dir(path), seen: map[string]bool{}, config: &Config{Options: map[string]any{}}}
	own, err := l.apply(path)
	if own == nil || err != nil {
		return nil, err
	}
	c := l.config
	for _, targets := range c.Paths {
		for i, target := range targets {
			targets[i] = l.absolute(target, cmp.Or(c.BaseURL, c.pathsDir))
		}
	}
	if c.files == nil && c.include == nil {
		c.include = []string{l.dir}
	}
	for _, reference := range own.References {
		other, err := load(withFileName(l.absolute(reference.Path, l.dir)), read, loaded)
		if err != nil {
			return nil, err
		}
		if other != nil {
			c.References = append(c.References, other)
		}
	}
	return c, nil
}

// A loader lays a file over those that it extends.
type loader struct {
	read   Reader
	dir    string // what ${configDir} stands for
	seen   map[string]bool
	config *Config
}

type content struct {
	Extends                 any
	References              []struct{ Path string }
	Files, Include, Exclude []string
	CompilerOptions         struct {
		BaseURL *string
		Paths   map[string][]string
	}
}

func (l *loader) apply(path string) (*content, error) {
	if l.seen[path] {
		return nil, nil
	}
	l.seen[path] = true
	file, err := l.read(path)
	if file == nil || strings.TrimSpace(file.Content) == "" {
		return nil, err
	}
	var own content
	var all struct{ CompilerOptions map[string]any }
	for _, target := range []any{&own, &all} {
		if err := jsonfile.Decode(file.Text(), target); err != nil {
			return nil, err
		}
	}
	dir := filepath.Dir(path)
	parents, isList := own.Extends.([]any)
	if !isList {
		parents = []any{own.Extends}
	}
	for _, parent := range parents {
		if name, _ := parent.(string); name != "" {
			if _, err := l.apply(locate(name, dir)); err != nil { // esbuild warns of one that is missing
				return nil, err
			}
		}
	}

	c := l.config
	maps.Copy(c.Options, all.CompilerOptions)
	delete(c.Options, "baseUrl")
	delete(c.Options, "paths")
	if base := own.CompilerOptions.BaseURL; base != nil {
		c.BaseURL = l.absolute(*base, dir)
	}
	if own.CompilerOptions.Paths != nil {
		c.Paths = own.CompilerOptions.Paths
		c.pathsDir = dir
	}
	for inherited, patterns := range map[*[]string][]string{&c.files: own.Files, &c.include: own.Include, &c.exclude: own.Exclude} {
		for i, pattern := range patterns {
			patterns[i] = l.absolute(pattern, dir)
		}
		if patterns != nil {
			*inherited = patterns
		}
	}
	return &own, nil
}

func (l *loader) absolute(name, dir string) string {
	name = strings.Replace(name, "${configDir}", l.dir, 1)
	return filepath.Clean(paths.Absolute(dir, name))
}

// locate finds the file that "extends" names.
func locate(request, dir string) string {
	if paths.IsRelative(request) {
		return withFileName(filepath.Join(dir, request))
	}
	name, rest := paths.SplitPackage(request)
	if p := paths.FindPackage(name, dir); p != nil {
		choices := append(p.Exported(rest, "require", "default"), rest, p.Field("tsconfig"))
		return withFileName(filepath.Join(p.Dir, cmp.Or(choices...)))
	}
	return request
}

// withFileName completes a path that leaves out ".json" or "/tsconfig.json".
func withFileName(path string) string {
	switch {
	case paths.IsFile(path) || filepath.Ext(path) == ".json":
		return path
	case paths.IsFile(path + ".json"):
		return path + ".json"
	}
	return filepath.Join(path, "tsconfig.json")
}

// For returns the config that governs a source file: this one, or else the first referenced one that includes it.
func (c *Config) For(file string) *Config {
	if at := slices.IndexFunc(c.References, func(other *Config) bool { return other.includes(file) }); at >= 0 && !c.includes(file) {
		return c.References[at]
	}
	return c
}

func (c *Config) includes(file string) bool {
	matches := func(pattern string) bool {
		// The folders above the first wildcard are names, whatever characters they hold.
		pattern = filepath.ToSlash(pattern)
		fixed := pattern
		if at := strings.IndexAny(pattern, "*?"); at >= 0 {
			fixed = path.Dir(pattern[:at+1])
		}
		rest, ok := strings.CutPrefix(filepath.ToSlash(file)+"/", fixed+"/")
		matched, _ := doublestar.Match(path.Join(pattern[len(fixed):], "/**"), "/"+strings.TrimSuffix(rest, "/"))
		return ok && matched
	}
	return slices.Contains(c.files, file) || slices.ContainsFunc(c.include, matches) && !slices.ContainsFunc(c.exclude, matches)
}

// DefinesFields reports whether a class field with no value is set to undefined, under a version of TypeScript.
// The major version 0 stands for the newest.
func (c *Config) DefinesFields(major, minor int) bool {
	if chosen, ok := c.Options["useDefineForClassFields"].(bool); ok {
		return chosen
	}
	target, _ := c.Options["target"].(string)
	if target == "" {
		return major >= 6 // which made the newest standard the default target
	}
	target = strings.ToLower(target)
	followsTarget := major == 0 || major > 4 || major == 4 && minor >= 2
	return followsTarget && (target == "esnext" || len(target) == len("es2022") && target >= "es2022")
}

// JSON returns the config as one file, with some options changed.
func (c *Config) JSON(changes map[string]any) string {
	options := maps.Clone(c.Options)
	maps.Copy(options, changes)
	if c.BaseURL != "" {
		options["baseUrl"] = c.BaseURL
	}
	if c.Paths != nil {
		options["paths"] = c.Paths
	}
	encoded, _ := json.Marshal(map[string]any{"compilerOptions": options}) // it was JSON before
	return string(encoded)
}
