package app

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/toolchain/jsonfile"
)

// aliases holds a project's aliases in the forms that their users need.
type aliases struct {
	prefixes map[string]string // for esbuild, which keeps tsconfig's settings on what it resolves itself
	exact    map[string]string // whole requests
	folders  map[string]string // prefixes, and those of tsconfig's paths that esbuild applies unasked
}

func (p *project) readAliases() error {
	a := aliases{prefixes: map[string]string{"@": p.path("src")}, exact: map[string]string{}, folders: map[string]string{}}
	for _, name := range []string{"jsconfig.json", "tsconfig.json"} {
		if _, err := p.readPaths(p.path(name), a, map[string]bool{}); err != nil {
			return err
		}
	}
	for key, target := range p.settings.Alias {
		whole, isExact := strings.CutSuffix(key, "$")
		switch {
		case isExact && whole != "" || target == "" || strings.Contains(key, "!") || strings.HasPrefix(key, "."):
			a.exact[whole] = target
		case strings.HasPrefix(target, "."):
			a.prefixes[strings.TrimSuffix(key, "/")] = p.path(target)
		default:
			a.prefixes[strings.TrimSuffix(key, "/")] = target
		}
	}
	maps.Copy(a.folders, a.prefixes)
	p.aliases = a
	return nil
}

// readPaths adds the entries of the form "x/*": ["dir/*"] in a tsconfig.json, and in the files
// that it extends or refers to. It returns the file's base URL, if it has one.
func (p *project) readPaths(path string, a aliases, seen map[string]bool) (base string, err error) {
	if filepath.Ext(path) != ".json" {
		path = cmp.Or(p.firstFile(path+".json"), filepath.Join(path, "tsconfig.json"))
	}
	if seen[path] {
		return "", nil
	}
	seen[path] = true
	file, err := p.readConfig(path)
	if file == nil || strings.TrimSpace(file.Content) == "" {
		return "", err
	}
	var config struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	if err := jsonfile.Decode(file, &config); err != nil {
		return "", err
	}
	dir := filepath.Dir(path)
	for _, reference := range config.References {
		if other := filepath.Join(dir, reference.Path); filepath.Dir(other) == p.root && filepath.Ext(other) == ".json" {
			if _, err := p.readPaths(other, a, seen); err != nil {
				return "", err
			}
		}
	}
	parents, isList := config.Extends.([]any)
	if !isList {
		parents = []any{config.Extends}
	}
	for _, parent := range parents {
		if name, _ := parent.(string); strings.HasPrefix(name, ".") {
			inherited, err := p.readPaths(filepath.Join(dir, name), a, seen)
			if base = cmp.Or(inherited, base); err != nil {
				return "", err
			}
		}
	}
	if own := config.CompilerOptions.BaseURL; own != nil {
		base = filepath.Join(dir, *own)
	}
	for pattern, targets := range config.CompilerOptions.Paths {
		key, ok := strings.CutSuffix(pattern, "/*")
		if ok && key != "" && len(targets) > 0 && strings.HasSuffix(targets[0], "*") {
			a.folders[key] = filepath.Join(cmp.Or(base, dir), strings.TrimSuffix(targets[0], "*"))
			// An alias has no second choice, and "store/*" as one would hide the package named store.
			if delete(a.prefixes, key); len(targets) == 1 && strings.ContainsAny(key[:1], "@~#$") {
				a.prefixes[key] = a.folders[key]
			}
		}
	}
	return base, nil
}
