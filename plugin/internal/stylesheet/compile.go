package stylesheet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A Sheet is a block or a file, compiled.
type Sheet struct {
	// CSS is preprocessed and scoped, and its local names are renamed. Its url() and @import
	// references are not yet resolved, and start from the folder of the block's or file's path.
	CSS      source.Text
	Exports  style.Exports // nil unless it is a CSS module or has an :export rule
	Composed []string      // files that it takes classes or values from; their CSS must come first
	Warnings source.Diagnostics

	WatchFiles, WatchDirs []string // set even when there is an error
}

// Compile compiles the style block at an index among its component's style blocks.
// It may be called between builds, after Runner.Begin, and sees the files as they are then.
func (l *Loader) Compile(block Block, index int) (Sheet, error) {
	return l.newPass().compile(blockUnit(block, index), nil)
}

// CompileFile is Compile for a style sheet that is a file of its own.
func (l *Loader) CompileFile(path string) (Sheet, error) {
	_, sheet, err := l.newPass().compileFile(path, false, nil)
	return sheet, err
}

// A unit is a block or a file to compile.
type unit struct {
	Block
	name   string // unique in the project, and the same on every machine
	isFile bool
}

func blockUnit(block Block, index int) unit {
	return unit{Block: block, name: block.ID + ":" + strconv.Itoa(index)}
}

// A pass remembers what one build has worked out, as several modules ask for the same sheet.
type pass struct {
	*Loader
	sheets   sync.Map // unit name → compiled
	resolved sync.Map // request → link
}

type compiled struct {
	unit  unit
	sheet Sheet
	err   error
}

func (l *Loader) newPass() *pass { return &pass{Loader: l} }

// hash returns a short name for a unit that differs between projects.
func (l *Loader) hash(name string) string {
	const digits, span = 8, 36 * 36 * 36 * 36 * 36 * 36 * 36 * 36
	return strconv.FormatUint(xxhash.Sum64String(l.config.Seed+"\x00"+name)%span+span, 36)[1 : 1+digits]
}

// compileFile compiles a file. importers are the sheets that wait for its exports.
func (p *pass) compileFile(path string, module bool, importers []string) (unit, Sheet, error) {
	u := unit{Block: Block{Path: path, Lang: preprocess.LangOf(path)}, name: paths.Relative(p.emitter.Root, path), isFile: true}
	if u.Module = module || namedAsModule(path); u.Module {
		u.name += "?" + moduleParameter
	}
	if found, ok := p.sheets.Load(u.name); ok {
		c := found.(compiled)
		return c.unit, c.sheet, c.err
	}
	file, err := disk.ReadFile(path)
	if err != nil {
		return u, Sheet{}, err
	}
	u.Text = file.Text()
	sheet, err := p.compile(u, importers)
	return u, sheet, err
}

func (p *pass) compile(u unit, importers []string) (Sheet, error) {
	if found, ok := p.sheets.Load(u.name); ok && found.(compiled).unit.Text.Code == u.Text.Code {
		return found.(compiled).sheet, found.(compiled).err
	}
	sheet, err := p.preprocess(u)
	if err == nil && (u.Module || style.MayExport(sheet.CSS.Code)) {
		err = p.applyModule(u, &sheet, importers)
	}
	if err == nil && u.Scoped {
		sheet.CSS, err = p.scope(u, sheet.CSS)
	}
	p.sheets.Store(u.name, compiled{u, sheet, err})
	return sheet, err
}

func (p *pass) preprocess(u unit) (Sheet, error) {
	if err := style.CheckNesting(u.Text); err != nil {
		return Sheet{}, err
	}
	if u.isFile && filepath.Ext(u.Path) == ".css" && !p.config.Runner.ProcessesCSS(u.Path) {
		return Sheet{CSS: u.Text}, nil
	}
	out, err := p.config.Runner.Style(preprocess.Input{Text: u.Text, Path: u.Path, Lang: u.Lang})
	// The lists are clipped because the runner keeps them, and we append.
	return Sheet{CSS: out.Text, Warnings: out.Warnings, WatchFiles: slices.Clip(out.WatchFiles), WatchDirs: slices.Clip(out.WatchDirs)}, err
}

func (p *pass) applyModule(u unit, sheet *Sheet, importers []string) (err error) {
	importers = append(slices.Clip(importers), u.Path)
	options := style.ModuleOptions{Import: func(specifier string) (style.Exports, error) {
		target, ok := p.resolve(specifier, u.Path, api.ResolveCSSComposesFrom)
		switch {
		case !ok || target.External || target.Namespace != "file":
			sheet.WatchFiles = append(sheet.WatchFiles, expectedPath(specifier, u.Path))
			return nil, fmt.Errorf("could not resolve %q", specifier)
		case slices.Contains(importers, target.Path):
			return nil, fmt.Errorf("%q takes names from this style sheet in turn", specifier)
		case len(importers) > source.MaxDepth:
			return nil, fmt.Errorf("style sheets take names from each other past the limit of %d levels", source.MaxDepth)
		}
		_, other, err := p.compileFile(target.Path, true, importers)
		if !slices.Contains(sheet.Composed, target.Path) {
			sheet.Composed = append(sheet.Composed, target.Path)
			sheet.WatchFiles = union(sheet.WatchFiles, append(slices.Clip(other.WatchFiles), target.Path))
			sheet.WatchDirs = union(sheet.WatchDirs, other.WatchDirs)
		}
		return other.Exports, err
	}}
	if u.Module {
		options.Suffix = "_" + p.hash(u.name)
	}
	if u.Module && u.Scoped {
		options.Suffix += "-" + u.ID // Scope leaves such keyframes alone, so the exported name holds
	}
	sheet.CSS, sheet.Exports, err = style.Module(sheet.CSS, options)
	return err
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

type scopedText struct {
	file    *source.File
	in      string
	scoping source.Text
}

// scope reuses the last build's result while the block comes from the very same file value,
// which vouches for its origins as well as its code.
func (l *Loader) scope(u unit, css source.Text) (source.Text, error) {
	file, _ := css.Origin(0)
	if file == nil || css.Code != u.Text.Code {
		return l.config.Scoping.Scope(css, u.ID)
	}
	if found, ok := l.scoped.Load(u.name); ok {
		if last := found.(scopedText); last.file == file && last.in == css.Code {
			return last.scoping, nil
		}
	}
	scoping, err := l.config.Scoping.Scope(css, u.ID)
	if err == nil {
		l.scoped.Store(u.name, scopedText{file, css.Code, scoping})
	}
	return scoping, err
}
