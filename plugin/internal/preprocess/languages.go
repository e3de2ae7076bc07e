package preprocess

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/dialect"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/sass"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// findSass prefers the root's Sass. A package of a monorepo may have the only one.
func (j *job) findSass() *sass.Install {
	for _, dir := range []string{j.config.Root, filepath.Dir(j.in.Path)} {
		found := j.installs.Get(dir, func() *sass.Install { return sass.Find(j.snapshot, dir) })
		if found != nil {
			return found
		}
	}
	return nil
}

func (j *job) sass() (source.Text, error) {
	install := j.findSass()
	if install == nil {
		return source.Text{}, j.missing("Sass", "sass-embedded@1")
	}
	options := j.config.Options.SCSS
	if j.in.Lang == "sass" {
		options = j.config.Options.Sass
	}
	if err := j.prepare(j.in.Lang, options.AdditionalData+j.libraryImport(), ""); err != nil {
		return source.Text{}, err
	}
	result, err := j.result(recipe{toolID: install.ID, run: func() (*tool.Result, error) { return j.runSass(install) }})
	if err != nil {
		return source.Text{}, err
	}
	css := j.stylesheet(result, j.config.Hooks.PartialURLsFirst)
	if isSass1(result) {
		return css, nil
	}
	err = dialect.CheckSass2(css, j.sources)
	j.wantsMaps = j.wantsMaps || err != nil
	return css, err
}

// libraryImport returns the line that imports Hooks.SassLibrary, or "". Evaluating a library takes
// longer than most sheets do, and those of its own package import it themselves.
func (j *job) libraryImport() string {
	library := j.config.Hooks.SassLibrary
	name, _ := paths.SplitPackage(library)
	if library == "" || strings.Contains(filepath.ToSlash(j.in.Path), "/node_modules/"+name+"/") || !dialect.MayUseDefinitions(j.in.Text.Code, j.in.Lang) {
		return ""
	}
	if j.in.Lang == "sass" {
		return "\n@import \"~" + library + `"`
	}
	return "\n@import \"~" + library + `";`
}

func isSass1(result *tool.Result) bool { return strings.HasPrefix(result.ToolVersion, "1.") }

func (j *job) runSass(install *sass.Install) (result *tool.Result, err error) {
	importer := sass.NewImporter(j.in.Path, j.trace, j.code)
	syntax := sass.Syntax(j.lang)
	if install.Binary != "" {
		result, err = j.dart.Compile(install, j.entry.Code, syntax, importer, j.sourceMaps, &j.dartFuse)
	} else {
		result, err = j.runNode(task{
			Tool:    "sass",
			Options: map[string]string{"url": importer.URL(), "syntax": syntax},
			find: func(query files.Query) ([]servedFile, error) {
				url, err := importer.Canonicalize(query.Name, query.Dirs) // for Sass, that is the importing file's URL
				if url == "" {
					return nil, err
				}
				code, syntax, err := importer.Load(url)
				return []servedFile{{Path: url, Code: code, Syntax: syntax}}, err
			},
		}, install.Package)
	}
	if err != nil {
		return nil, err
	}
	importer.Finish(result)
	result.ToolVersion = install.Version()
	if result.Error != nil && !isSass1(result) {
		result.Error.Hint = "This is Sass " + result.ToolVersion + ". A stylesheet written for Sass 1 may need: npm install -D sass-embedded@1"
	}
	return result, nil
}

func (j *job) less() (source.Text, error) {
	options := j.config.Options.Less
	settings := map[string]any{}
	if options.JavascriptEnabled {
		settings["javascriptEnabled"] = true // otherwise as that version has it: on until Less 3
	}
	if options.Math != "" {
		settings["math"] = options.Math
	}
	before := strings.TrimSuffix(lessVariables(options.GlobalVars)+options.AdditionalData, "\n")
	return j.styleInNode("less", before, lessVariables(options.ModifyVars), settings)
}

// lessVariables writes variables as Less's own options do. The last definition of one wins.
func lessVariables(variables map[string]string) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		b.WriteString("@" + strings.TrimPrefix(name, "@") + ": " + strings.TrimSuffix(variables[name], ";") + ";\n")
	}
	return b.String()
}

func (j *job) stylus() (source.Text, error) {
	options := j.config.Options.Stylus
	var before []string
	for _, name := range options.Import {
		if strings.HasPrefix(name, ".") {
			name = j.absolute(name)
		}
		before = append(before, `@import "`+filepath.ToSlash(name)+`"`)
	}
	plugins, ids := []string{}, []string{}
	for _, name := range options.Use {
		p := j.findPackage(name)
		if p == nil {
			return source.Text{}, j.missing("the Stylus plugin "+name, name)
		}
		j.node.Pin(p.Dir, p.Version)
		plugins = append(plugins, p.Dir)
		ids = append(ids, files.ID(p))
	}
	return j.styleInNode("stylus", strings.TrimSuffix(strings.Join(append(before, options.AdditionalData), "\n"), "\n"), "", map[string]any{
		"paths": append([]string{}, j.loadPaths()...), "define": options.Define, "use": plugins, "versions": ids,
	})
}

// styleInNode runs the package that has the name of its language.
func (j *job) styleInNode(lang, before, after string, options any) (source.Text, error) {
	p := j.findPackage(lang)
	if p == nil {
		return source.Text{}, j.missing(lang, lang)
	}
	if err := j.prepare(lang, before, after); err != nil {
		return source.Text{}, err
	}
	result, err := j.result(j.inNode(task{Tool: lang, Options: options}, p))
	if err != nil {
		return source.Text{}, err
	}
	return j.stylesheet(result, lang == "less" || !j.config.Hooks.StylusURLsFromImporter), nil
}

func (j *job) pug() (source.Text, error) {
	p := j.findPackage("pug")
	if p == nil {
		return source.Text{}, j.missing("pug", "pug")
	}
	j.entry = j.in.Text
	if err := j.entry.CheckEncoding(0, len(j.entry.Code)); err != nil {
		return source.Text{}, err
	}
	options := j.config.Options.Pug
	options.Basedir = j.absolute(cmp.Or(options.Basedir, "."))
	result, err := j.result(j.inNode(task{Tool: "pug", Options: options}, p))
	if err != nil {
		return source.Text{}, err
	}
	return j.align(result.Code, result.Marks), nil
}
