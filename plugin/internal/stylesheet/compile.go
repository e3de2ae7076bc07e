package stylesheet

import (
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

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

	keyframes []string // that a scoped block declares, for its siblings
}

func (s *Sheet) watch(files, dirs []string) {
	s.WatchFiles = preprocess.Union(s.WatchFiles, files)
	s.WatchDirs = preprocess.Union(s.WatchDirs, dirs)
}

// Compile compiles the style block at an index among its component's style blocks.
// It may be called between builds, after Runner.Begin, and sees the files as they are then.
func (l *Loader) Compile(block Block, index int) (Sheet, error) {
	return l.newPass().compileBlock(blockUnit(block, index))
}

// CompileFile is Compile for a style sheet that is a file of its own.
func (l *Loader) CompileFile(path string) (Sheet, error) {
	_, sheet, err := l.newPass().compileFile(l.fileUnit(path, ""), nil)
	return sheet, err
}

// A unit is a block or a file to compile.
type unit struct {
	Source
	name string // unique in the project, and the same on every machine
}

func (u unit) isFile() bool { return u.Index < 0 }

func blockUnit(block Block, index int) unit {
	return unit{Source{block, index}, block.ID + ":" + strconv.Itoa(index)}
}

// fileUnit returns the unit for a file that is imported with a suffix. It has no text yet.
func (l *Loader) fileUnit(path, suffix string) unit {
	block := Block{
		Path: path, Lang: preprocess.LangOf(path),
		Module:   hasParameter(suffix, moduleParameter) || l.namedAsModule(path),
		AsString: hasParameter(suffix, inlineParameter),
	}
	name := paths.Relative(l.emitter.Root, path)
	if block.Module {
		name += "?" + moduleParameter
	}
	return unit{Source{block, -1}, name}
}

// A pass remembers what one build has worked out, as several modules ask for the same sheet.
type pass struct {
	*Loader
	sheets   sync.Map // sheetKey → compiled
	resolved sync.Map // request → resolution
}

type sheetKey struct {
	name     string
	asString bool
}

type compiled struct {
	unit  unit
	sheet Sheet
	err   error
}

func (l *Loader) newPass() *pass { return &pass{Loader: l} }

func (p *pass) lookUp(u unit) (compiled, bool) {
	found, _ := p.sheets.Load(sheetKey{u.name, u.AsString})
	c, ok := found.(compiled)
	return c, ok
}

// hash returns a short name for a unit that differs between projects.
func (l *Loader) hash(name string) string {
	const digits, span = 8, 36 * 36 * 36 * 36 * 36 * 36 * 36 * 36
	return strconv.FormatUint(xxhash.Sum64String(l.config.Seed+"\x00"+name)%span+span, 36)[1 : 1+digits]
}

func (l *Loader) read(path string) (*source.File, error) {
	if read := l.config.Hooks.Read; read != nil {
		return read(path)
	}
	return disk.ReadFile(path)
}

// compileFile reads and compiles a file. importers are the sheets that wait for its exports.
func (p *pass) compileFile(u unit, importers []string) (unit, Sheet, error) {
	if c, ok := p.lookUp(u); ok {
		return c.unit, c.sheet, c.err
	}
	file, err := p.read(u.Path)
	if err != nil {
		return u, Sheet{}, err
	}
	u.Text = file.Text()
	sheet, err := p.compile(u, importers)
	return u, sheet, err
}

// compileBlock compiles a block, and lets it use the keyframes of its component's other scoped blocks.
func (p *pass) compileBlock(u unit) (Sheet, error) {
	if u.AsString && u.Module {
		return Sheet{}, u.Text.Errorf(0, 0, "a custom element cannot have <style module>").
			WithHint("Remove the module attribute: the element's shadow root already keeps its styles apart.")
	}
	sheet, err := p.compile(u, nil)
	if err != nil || !u.Scoped || len(u.Siblings) < 2 || !strings.Contains(sheet.CSS.Code, "animation") {
		return sheet, err
	}
	var keyframes []string
	for i, block := range u.Siblings {
		if i != u.Index && block.Scoped && !block.Module {
			other, _ := p.compile(blockUnit(block, i), nil) // a fault is reported when that block loads
			keyframes = append(keyframes, other.keyframes...)
		}
	}
	sheet.CSS = style.UseKeyframes(sheet.CSS, u.ID, keyframes)
	return sheet, nil
}

// compile takes a unit through the stages, in Vite's order.
func (p *pass) compile(u unit, importers []string) (Sheet, error) {
	if c, ok := p.lookUp(u); ok && c.unit.Text.Code == u.Text.Code {
		return c.sheet, c.err
	}
	j := job{pass: p, unit: u, Sheet: Sheet{CSS: u.Text}, importers: importers}
	err := j.run()
	p.sheets.Store(sheetKey{u.name, u.AsString}, compiled{u, j.Sheet, err})
	return j.Sheet, err
}

// A job is a unit on its way to being a Sheet.
type job struct {
	*pass
	Sheet
	unit      unit
	importers []string // the sheets that wait for this one's exports
}

func (j *job) run() (err error) {
	if err := style.CheckNesting(j.CSS); err != nil {
		return err
	}
	if err := j.transform(j.config.Hooks.Before); err != nil {
		return err
	}
	if err := j.preprocess(); err != nil {
		return err
	}
	if j.config.Runner.WantsPrefixes(j.unit.Path) {
		j.CSS = j.prefixer().Add(j.CSS)
	}
	if err := j.applyModule(); err != nil {
		return err
	}
	if err := j.transform(j.config.Hooks.After); err != nil {
		return err
	}
	j.CSS = style.HoistImports(j.CSS)
	if j.unit.Scoped {
		j.CSS, j.keyframes, err = j.config.Scoping.Scope(j.CSS, j.unit.ID)
	}
	return err
}

func (j *job) transform(hook Transform) error {
	if hook == nil {
		return nil
	}
	in := j.unit.Source
	in.Text = j.CSS
	out, err := hook(in)
	j.watch(out.WatchFiles, out.WatchDirs)
	j.CSS = out.Text
	return err
}

func (j *job) preprocess() error {
	in := preprocess.Input{Text: j.CSS, Path: j.unit.Path, Lang: j.unit.Lang}
	if j.inlinesImports() {
		in.Inline = j.inlineSources
	}
	out, err := j.config.Runner.Style(in)
	j.watch(out.WatchFiles, out.WatchDirs)
	j.CSS = out.Text
	j.Warnings = append(j.Warnings, out.Warnings...)
	return err
}
