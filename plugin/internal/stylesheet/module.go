package stylesheet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// namedAsModule reports whether a file is a CSS module by its path alone, as "a.module.css" is.
func (l *Loader) namedAsModule(path string) bool {
	if l.config.Runner.Options().Modules.AllFiles && !paths.InPackage(path) {
		return true
	}
	stem := filepath.Ext(strings.TrimSuffix(path, filepath.Ext(path)))
	return stem == ".module" || stem == ".modules" && !l.config.Hooks.Rules.SingularModuleNames
}

// applyModule renames the local names of a CSS module, and reads the :export rules of any sheet.
func (j *job) applyModule() (err error) {
	u := j.unit
	if !u.Module && !style.MayExport(j.CSS.Code) {
		return nil
	}
	options := style.ModuleOptions{Import: j.importNames}
	if u.Module {
		options.Suffix = "_" + j.hash(u.name)
	}
	if u.Module && u.Scoped {
		options.Suffix += "-" + u.ID // Scope leaves such keyframes alone, so the exported name holds
	}
	j.CSS, j.Exports, err = style.Module(j.CSS, options)
	return err
}

// importNames returns the exports of a file that composes, @value or :import names.
func (j *job) importNames(specifier string) (style.Exports, error) {
	importers := append(slices.Clip(j.importers), j.unit.Path)
	target, ok := j.resolve(specifier, j.unit.Path, api.ResolveCSSComposesFrom)
	switch {
	case !ok || target.External || target.Namespace != "file":
		j.watch([]string{expectedPath(specifier, j.unit.Path)}, nil)
		return nil, fmt.Errorf("could not resolve %q", specifier)
	case slices.Contains(importers, target.Path):
		return nil, fmt.Errorf("%q takes names from this style sheet in turn", specifier)
	case len(importers) > source.MaxDepth:
		return nil, fmt.Errorf("style sheets take names from each other past the limit of %d levels", source.MaxDepth)
	}
	_, other, err := j.compileFile(j.fileUnit(target.Path, moduleParameter), importers)
	if !slices.Contains(j.Composed, target.Path) {
		j.Composed = append(j.Composed, target.Path)
		j.watch(append(slices.Clip(other.WatchFiles), target.Path), other.WatchDirs)
	}
	return other.Exports, err
}

// composedFiles lists the files that a sheet takes names from, each after those that it takes from.
func (p *pass) composedFiles(sheet Sheet) []unit {
	var files []unit
	seen := map[string]bool{}
	var visit func(Sheet)
	visit = func(sheet Sheet) {
		for _, path := range sheet.Composed {
			if !seen[path] {
				seen[path] = true
				u, other, _ := p.compileFile(p.fileUnit(path, moduleParameter), nil) // it has compiled, or sheet would not have
				visit(other)
				files = append(files, u)
			}
		}
	}
	visit(sheet)
	return files
}
