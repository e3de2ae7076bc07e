package app

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/resolve"
	"github.com/esvue/esvue/plugin/app/internal/vitehost"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/tsconfig"
)

// resolution is what the settings and tsconfig.json say about finding and compiling modules.
type resolution struct {
	aliases aliases
	// tsconfig governs the application's sources. It is nil if there is none.
	tsconfig *tsconfig.Config
	// tsconfigOverride replaces the files that esbuild would find, if it would read them otherwise than the tool does.
	tsconfigOverride string
	// tsconfigs finds the tsconfig.json of each folder.
	tsconfigs tsconfig.Finder
	// optionsOf holds each of those, and of their references, as JSON.
	optionsOf memo.Map[*tsconfig.Config, string]
}

// aliases holds a project's aliases in the forms that their users need.
type aliases struct {
	prefixes paths.Aliases     // for esbuild, which keeps tsconfig's settings on what it resolves itself
	rooted   paths.Aliases     // prefixes that start with a slash, which esbuild refuses
	exact    map[string]string // whole requests
	folders  paths.Aliases     // prefixes, and those of tsconfig's paths that esbuild applies unasked
}

func (p *project) readResolution() error {
	p.aliases = aliases{prefixes: paths.Aliases{"@": p.path("src")}, rooted: paths.Aliases{}, exact: map[string]string{}, folders: paths.Aliases{}}
	if err := p.readTSConfig(); err != nil {
		return err
	}
	a := p.aliases
	for key, target := range p.settings.Alias {
		whole, isExact := strings.CutSuffix(key, "$")
		prefixes := a.prefixes
		if strings.HasPrefix(key, "/") {
			prefixes = a.rooted
		}
		switch {
		case isExact && whole != "" || target == "" || strings.Contains(key, "!") || strings.HasPrefix(key, "."):
			a.exact[whole] = target
		case strings.HasPrefix(target, "."):
			prefixes[strings.TrimSuffix(key, "/")] = p.path(target)
		default:
			prefixes[strings.TrimSuffix(key, "/")] = target
		}
	}
	maps.Copy(a.folders, a.prefixes)
	maps.Copy(a.folders, a.rooted)
	return nil
}

func (p *project) readTSConfig() error {
	rules := p.toolchain.Scripts(p.pkg)
	entry := cmp.Or(p.settings.Entry, slices.Min(append(slices.Collect(maps.Values(p.settings.Entries)), "src/main.ts")))
	sources := filepath.Dir(p.path(entry))
	file, err := p.readNearest("tsconfig.json", "jsconfig.json")
	if file == nil {
		if rules.AssignsFieldsByDefault && !paths.IsFile(filepath.Join(sources, "tsconfig.json")) {
			p.tsconfigOverride = `{"compilerOptions": {"useDefineForClassFields": false}}`
		}
		return err
	}
	top, err := tsconfig.Load(file.Path, p.readConfig)
	if top == nil {
		return err
	}
	// A project in both languages may keep its paths in the jsconfig.json alone.
	forJavaScript, err := tsconfig.Load(p.path("jsconfig.json"), p.readConfig)
	if err != nil {
		return err
	}
	p.tsconfig = top.For(filepath.Join(sources, "main.ts"))
	for _, config := range slices.Concat([]*tsconfig.Config{forJavaScript}, top.References, []*tsconfig.Config{top, p.tsconfig}) {
		if config != nil {
			p.addPathAliases(config.Paths)
		}
	}

	// esbuild takes the nearest file for each module, as Vite does. But it follows no references, knows only the newest
	// TypeScript, takes a missing target for ESNext, and lets "strict" reach JavaScript that needs sloppy mode.
	options := p.tsconfig.Options
	hasNoTarget := options["target"] == nil && options["useDefineForClassFields"] == nil
	if p.tsconfig != top || rules.RunsTypeScript || hasNoTarget && p.toolchain.Tool != "" {
		p.tsconfigOverride = p.forEsbuild(p.tsconfig)
	}
	return nil
}

// forEsbuild returns a tsconfig.json as one file that esbuild reads as the tool would.
func (p *project) forEsbuild(config *tsconfig.Config) string {
	return p.optionsOf.Get(config, func() string {
		var major, minor int
		if p.toolchain.Scripts(p.pkg).RunsTypeScript {
			major, minor = p.pkg.Version("typescript", p.root)
		}
		return config.JSON(map[string]any{"useDefineForClassFields": config.DefinesFields(major, minor), "alwaysStrict": false})
	})
}

// compilerOptions returns the options of TypeScript for a file. Vite takes the nearest tsconfig.json, or the reference there that includes it.
func (p *project) compilerOptions(path string) string {
	if p.toolchain.Scripts(p.pkg).RunsTypeScript || paths.InPackage(path) {
		return p.tsconfigOverride
	}
	if nearest := p.tsconfigs.Nearest(filepath.Dir(path), readIfThere); nearest != nil && (len(nearest.References) == 0 || nearest.For(path) != nearest) {
		return p.forEsbuild(nearest.For(path))
	}
	if p.tsconfig == nil {
		return p.tsconfigOverride
	}
	return p.forEsbuild(p.tsconfig)
}

// withOwnTSConfig returns a rewrite that also compiles each TypeScript module whose options are not the ones that esbuild has for all.
func (p *project) withOwnTSConfig(rewrite func(extension.Script) (extension.Rewritten, error)) func(extension.Script) (extension.Rewritten, error) {
	if p.tsconfigOverride == "" || rewrite == nil {
		return rewrite
	}
	return func(script extension.Script) (extension.Rewritten, error) {
		rewritten, err := rewrite(script)
		if err != nil || script.Dialect != js.TS || rewritten.PlainJS {
			return rewritten, err
		}
		options := p.compilerOptions(script.Path)
		if options == p.tsconfigOverride {
			return rewritten, nil
		}
		if plain, ok := vitehost.StripTypes(rewritten.Code, options); ok { // or else esbuild describes the fault
			rewritten.Code = plain
			rewritten.PlainJS = true
		}
		return rewritten, nil
	}
}

// addPathAliases adds the entries of a tsconfig's paths that have the form "x/*": ["dir/*"].
func (p *project) addPathAliases(patterns map[string][]string) {
	for pattern, targets := range patterns {
		key, ok := strings.CutSuffix(pattern, "/*")
		if !ok || key == "" || len(targets) == 0 || filepath.Base(targets[0]) != "*" {
			continue
		}
		folder := filepath.Dir(targets[0])
		p.aliases.folders[key] = folder
		delete(p.aliases.prefixes, key)
		// An alias has no second choice, and "store/*" as one would hide the package named store.
		if len(targets) == 1 && strings.ContainsAny(key[:1], "@~#$") && p.installed(key) == "" {
			p.aliases.prefixes[key] = folder
		}
	}
}

// locator returns all the aliases of a build that lead to folders.
func (p *project) locator(options api.BuildOptions) paths.Aliases {
	return merged(p.aliases.folders, paths.NewAliases(options.Alias, p.root))
}

// extensions returns those that the project's tool lets a request leave out.
func (p *project) extensions() []string {
	if p.settings.Extensions != nil {
		return p.settings.Extensions
	}
	return p.toolchain.Scripts(p.pkg).Extensions
}

// setResolution sets the options by which esbuild finds modules as the project's tool does.
func (p *project) setResolution(options *api.BuildOptions) {
	rules := p.toolchain.Scripts(p.pkg)
	options.Alias = maps.Clone(p.aliases.prefixes)
	options.ResolveExtensions = slices.Concat(p.extensions(), resolve.Fallbacks(p.extensions()))
	for _, dir := range p.settings.Modules {
		options.NodePaths = append(options.NodePaths, p.path(dir))
	}

	options.MainFields = slices.Clone(rules.MainFields)
	if p.settings.MainFields != nil {
		options.MainFields = slices.Clone(p.settings.MainFields)
	}
	if !isForBrowser(p.given) {
		options.MainFields = slices.DeleteFunc(options.MainFields, func(field string) bool { return field == "browser" })
	}
	if rules.Conditions != nil || p.settings.Conditions != nil {
		options.Conditions = slices.Concat([]string{"module", p.stage()}, rules.Conditions, p.settings.Conditions)
	}
}

// resolver returns the plugin for the cases in which esbuild's own search would differ from the tool's.
func (p *project) resolver(options api.BuildOptions) api.Plugin {
	config := resolve.Config{
		Aliases: p.locator(options), Extensions: p.extensions(), Rules: p.toolchain.Scripts(p.pkg),
		Taken: func(request string) bool {
			_, isAlias := p.aliases.exact[request]
			_, isExternal := p.settings.Externals[request]
			return isAlias || isExternal
		},
	}
	if c := p.tsconfig; c != nil && config.Rules.PackagesBeforeBaseURL {
		for _, pattern := range c.Paths["*"] {
			config.Roots = append(config.Roots, filepath.Dir(pattern))
		}
		if c.BaseURL != "" {
			config.Roots = append(config.Roots, c.BaseURL)
		}
	}
	return config.Plugin()
}

// decoratorMetadata reports whether decorated members get the types that they were declared with,
// and whether null and undefined count in those types.
func (p *project) decoratorMetadata() (emit, strictNullChecks bool) {
	if p.tsconfig == nil {
		return false, false
	}
	options := p.tsconfig.Options
	emit = options["emitDecoratorMetadata"] == true && p.toolchain.Scripts(p.pkg).EmitsDecoratorMetadata
	return emit, cmp.Or(options["strictNullChecks"], options["strict"]) == true
}
