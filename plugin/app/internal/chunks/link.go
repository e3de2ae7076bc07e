package chunks

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/sync/errgroup"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// registry holds the scopes of each chunk that has arrived, under its URL.
const registry = "(self.esvueChunks||(self.esvueChunks={}))"

// readProgram takes a result apart, or returns nil if it has errors.
func (s *Splitter) readProgram(result *api.BuildResult, format api.Format) (*program, error) {
	if len(result.Errors) > 0 {
		return nil, nil
	}
	meta, err := readMetafile(result.Metafile)
	if err != nil {
		return nil, err
	}
	p := &program{Splitter: s, meta: meta, assets: &assets{
		folder:  &folder{options: &s.options, taken: map[string]int{}},
		renamed: map[string]string{}, sources: map[string]string{},
	}}
	if err := p.read(result.OutputFiles, format); err != nil {
		return nil, err
	}
	return p, nil
}

// finish replaces esbuild's outputs with the application's.
func (p *program) finish(result *api.BuildResult) error {
	pl, err := p.makePlan()
	if err != nil {
		return err
	}
	loaders := p.nameScripts(pl)

	var scripts errgroup.Group
	scripts.Go(func() error { return p.printChunks(pl) })
	styles, err := p.bundleStyles(pl)
	if err := errors.Join(scripts.Wait(), err); err != nil {
		return err
	}
	result.Warnings = append(result.Warnings, styles.Warnings...)
	result.Errors = styles.Errors
	if len(result.Errors) > 0 {
		return nil
	}
	for i, entry := range pl.entries {
		if err := p.printLoader(pl, entry, loaders[i]); err != nil {
			return err
		}
	}

	slices.SortFunc(p.assets.files, func(a, b api.OutputFile) int { return strings.Compare(a.Path, b.Path) })
	// Two stylesheets may have come out alike.
	result.OutputFiles = slices.CompactFunc(p.assets.files, func(a, b api.OutputFile) bool { return a.Path == b.Path })
	p.Output = p.describe(pl, loaders)
	if p.options.Metafile {
		result.Metafile, err = p.rewriteMetafile(result, pl, loaders)
	}
	return err
}

// read takes in esbuild's outputs: the script, its map and the assets.
func (p *program) read(files []api.OutputFile, format api.Format) error {
	var script string
	var sourceMap *api.OutputFile
	var described outputFile
	whole := filepath.Join(p.options.Outdir, folderOf(p.options.ChunkNames), wholeName)
	for _, file := range files {
		output := p.meta.outputs[paths.Relative(p.Root, file.Path)]
		switch suffix, ok := strings.CutPrefix(file.Path, whole); {
		case !ok:
			p.assets.add(file, output)
		case suffix == ".js":
			script = sourcemaps.AsString(file.Contents)
			described = output
		case suffix == ".js.map":
			sourceMap = &file
		}
	}
	if described.EntryPoint != rootFile {
		return unexpected("there is no script")
	}
	p.inBundle = make(map[string]bool, len(described.Inputs))
	for _, s := range described.Inputs {
		p.inBundle[s.name] = true
	}
	var work errgroup.Group
	if sourceMap != nil {
		work.Go(func() (err error) {
			p.maps, err = p.Composer.Read(script, *sourceMap)
			return err
		})
	}
	err := p.readModules(script, described, format)
	return errors.Join(err, work.Wait())
}

// nameScripts gives each chunk a file, and returns that of each entry's loader.
//
// The loader changes whenever any other file does, so it is a small file of its own. It shares one
// with the entry's modules if there is no other script, or if the entry's name is to be fixed.
func (p *program) nameScripts(pl *plan) (loaders []*file) {
	hashed := isHashed(p.options.EntryNames)
	merge := !p.LoaderAlone && (!hashed || len(pl.entries) == 1 && len(pl.chunks) == 1)
	loaders = make([]*file, len(pl.entries))
	for i, entry := range pl.entries {
		name := entry.name
		if hashed && !merge && len(pl.entries) == 1 {
			name = "loader"
		} else if hashed && !merge {
			name += "-loader"
		}
		if len(entry.targets) > 0 { // a page may have no script
			loaders[i] = p.assets.newFile(p.options.EntryNames, name, "js")
		}
	}
	for _, c := range pl.chunks {
		c.makeScopes()
		switch isOwn := len(c.roots) == 1 && c.roots[0].isEntry; {
		case isOwn && merge:
		case isOwn && hashed:
			c.file = p.assets.newFile(p.options.EntryNames, c.roots[0].name, "js")
		default:
			c.file = p.assets.newFile(p.options.ChunkNames, c.name(pl.lazyRoots), "js")
		}
	}
	return loaders
}

func (p *program) printChunks(pl *plan) error {
	p.helpers.scope = &scope{strict: true, modules: []*module{p.helpers}}
	p.helpers.findNeeds(nil)
	p.shareBindings(pl)
	head := func(url string) string { return registry + "[" + source.Quote(url) + "]=[" }
	return inParallel(pl.chunks, func(c *chunk) error {
		if c.file != nil {
			p.assets.complete(c.file, p.print(c.file, c.scopes, head, "];"))
		}
		return nil
	})
}

// A loaderTable is what loader.js gets to know. It has the meaning of each field.
type loaderTable struct {
	Self       string           `json:"self"`
	Up         string           `json:"up"`
	PublicPath string           `json:"publicPath,omitempty"`
	Build      string           `json:"build,omitempty"`
	Files      []string         `json:"files"`
	Scripts    []int            `json:"scripts"`
	Styles     []int            `json:"styles"`
	Start      []string         `json:"start"`
	Lazy       map[string][]int `json:"lazy"`

	indexes map[string]int
}

func (t *loaderTable) add(files []*file) []int {
	list := []int{}
	for _, f := range files {
		if _, ok := t.indexes[f.url]; !ok {
			t.indexes[f.url] = len(t.Files)
			t.Files = append(t.Files, f.url)
		}
		list = append(list, t.indexes[f.url])
	}
	return list
}

func (r *root) scriptFiles() (files []*file) {
	for _, c := range r.chunks {
		if c.file != nil {
			files = append(files, c.file)
		}
	}
	return files
}

func (r *root) styleFiles() (files []*file) {
	for _, g := range r.styles {
		if g.file != nil {
			files = append(files, g.file)
		}
	}
	return files
}

func (p *program) tableFor(pl *plan, entry *root, loader *file) *loaderTable {
	t := &loaderTable{Up: relativeTo(path.Dir(loader.path), ".") + "/", Files: []string{}, Lazy: map[string][]int{}, indexes: map[string]int{}}
	if !strings.HasPrefix(p.options.PublicPath, ".") {
		t.PublicPath = p.options.PublicPath
	}
	if len(pl.entries) > 1 {
		t.Build = pl.identity()
	}
	t.Scripts = t.add(entry.scriptFiles())
	t.Styles = t.add(entry.styleFiles())
	for _, m := range entry.targets {
		t.Start = append(t.Start, m.key)
	}
	for _, lazy := range pl.lazies {
		if !covers(&lazy.reachedBy, &entry.reachedBy) {
			continue
		}
		files := lazy.scriptFiles()
		if p.StyleLoader == "" {
			files = append(files, lazy.styleFiles()...)
		}
		for _, m := range lazy.targets {
			t.Lazy[m.key] = t.add(files)
		}
	}
	return t
}

// identity is the same for the loaders of one build, which share their modules if they meet on a page.
func (pl *plan) identity() string {
	var text []byte
	for _, c := range pl.chunks {
		if c.file != nil {
			text = append(text, c.file.url...)
		}
	}
	return output.Hash(text)
}

// printLoader writes the script that starts an entry. It also holds esbuild's helpers.
func (p *program) printLoader(pl *plan, entry *root, to *file) error {
	if to == nil {
		return nil
	}
	scopes := []*scope{p.helpers.scope}
	for _, c := range entry.chunks {
		if c.file == nil {
			scopes = append(scopes, c.scopes...)
		}
	}
	start, err := runtimeFunction(loaderSource, "start", p.options.MinifyWhitespace)
	asyncModules := "0"
	if err == nil && slices.ContainsFunc(p.modules, func(m *module) bool { return m.async }) {
		asyncModules, err = runtimeFunction(awaitSource, "asyncModules", p.options.MinifyWhitespace)
	}
	if err != nil {
		return err
	}
	table := p.tableFor(pl, entry, to)
	head := func(url string) string {
		table.Self, _, _ = strings.Cut(url, "?")
		encoded, _ := json.Marshal(table) // it holds only strings and numbers
		return start + "(" + registry + "," + source.EscapeNonASCII(string(encoded)) + "," + asyncModules + "," + cmp.Or(p.StyleLoader, "0") + ",["
	}
	p.assets.complete(to, p.print(to, scopes, head, "]);"))
	return nil
}

var (
	//go:embed loader.js
	loaderSource string
	//go:embed await.js
	awaitSource string

	runtimeFunctions memo.Map[[2]any, api.TransformResult] // by the name, and whether it is minified
)

// runtimeFunction returns an expression for the one function that a file of ours exports.
func runtimeFunction(code, name string, minify bool) (string, error) {
	built := runtimeFunctions.Get([2]any{name, minify}, func() api.TransformResult {
		return api.Transform(strings.Replace(code, "export function "+name, "return function", 1), api.TransformOptions{
			Target: api.ES2017, MinifyWhitespace: minify, MinifyIdentifiers: minify, MinifySyntax: minify,
		})
	})
	if len(built.Errors) > 0 {
		return "", errors.New(built.Errors[0].Text)
	}
	return "(()=>{" + strings.TrimSpace(string(built.Code)) + "})()", nil
}
