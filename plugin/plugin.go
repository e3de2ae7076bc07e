// Package plugin is an esbuild plugin that compiles the single-file components of Vue 3 and Vue 2.7.
//
// Add [New] to a build's plugins, and import .vue files. The plugin also does what Vue projects
// expect of their bundler: it compiles Vue JSX, runs the project's style preprocessors,
// resolves imports without ".vue", bundles images and fonts, and keeps one copy of Vue.
package plugin

import (
	"cmp"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/callback"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/emit"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// New returns the plugin. One value can serve any number of builds, also at the same time.
func New(options Options) api.Plugin {
	return api.Plugin{Name: "esvue", Setup: func(build api.PluginBuild) { newSession(build, options, extension.Of(build)) }}
}

// A session is the plugin's state in one esbuild context, which may build many times.
type session struct {
	build   api.PluginBuild
	options Options
	hooks   extension.Hooks
	project project
	aliases paths.Aliases
	config  component.Config
	runtime component.Runtime // of config.Target
	vue     vueVersion        // the one that config.Target was chosen for

	emitter *emit.Emitter
	runner  *preprocess.Runner
	styles  *stylesheet.Loader

	components    sync.Map // path → *compiled
	scriptsByPath memo.Map[string, bool]
	current       *buildState
	starting      sync.RWMutex // guards current against a development server, which compiles beside builds
}

// buildState is what is worked out once in each build.
type buildState struct {
	unusable  error // why no component can be compiled
	vue       func() api.ResolveResult
	spelling  func() string                     // of our own requests
	namesakes memo.Map[string, map[string]bool] // by folder
	types     typeFiles
}

func newSession(build api.PluginBuild, options Options, hooks extension.Hooks) *session {
	initial := build.InitialOptions
	s := &session{options: options, hooks: hooks, emitter: emit.New(build)}
	build = s.guardRequests(build)
	s.build = build
	s.emitter.EmbedSources = options.ReadComponent != nil || s.hooks.ReadSource != nil
	s.emitter.Mark = s.hooks.MarkModule
	s.project = findProject(s.emitter.Root, initial)
	s.aliases = paths.NewAliases(initial.Alias, s.emitter.Root)
	if s.hooks.Aliases == nil {
		s.hooks.Aliases = s.aliases
	}
	mode := modeOf(options, initial)
	s.vue = s.findVueVersion()
	target, _ := s.chooseTarget(s.vue) // each build reports the error
	s.runtime = target.Runtime()
	addDefaults(initial, options.Mode, s.runtime.Defines)

	server := initial.Platform == api.PlatformNode
	if options.Server != nil {
		server = *options.Server
	}
	s.config = component.Config{
		Target: target, AssetURLs: options.TransformAssetURLs, Seed: s.project.name,
		Production: mode == "production", ExposeFilename: options.ExposeFilename,
		Server: server, ShadowMode: options.ShadowMode,
		MarkAsModule: !initial.Splitting, KeepLines: initial.LogLevel != api.LogLevelSilent, AutoImport: s.hooks.AutoImport, SetAside: s.hooks.SetAside,
		ImportsRootURL: s.hooks.ImportsRootURL, ReachesScript: s.reachesScript, HandlesBlock: func(tag string) bool { return s.blockHandler(tag) != nil },
	}
	s.runner = preprocess.New(preprocess.Config{
		Root: s.project.dir, Options: options.Preprocess.forRunner(), SourceMaps: s.emitter.SourceMaps, Mode: mode,
		AddsPrefixes: len(initial.Engines) > 0, Aliases: initial.Alias, Resolve: s.resolve, Hooks: s.hooks.Styles.Tools,
	})
	if s.hooks.DevServer != nil {
		s.config.ClientGlobal = s.hooks.DevServer.Global
	}
	build.OnStart(s.start)
	build.OnEnd(callback.Guard(s.end))
	build.OnDispose(s.runner.Close)

	// esbuild tries callbacks in order, so those that most modules need come first.
	callback.Pace(build)
	build.OnLoad(api.OnLoadOptions{Filter: `\.vue$`, Namespace: "file"}, callback.Guard(s.loadComponent))
	build.OnResolve(api.OnResolveOptions{Filter: "^" + component.SelfPrefix}, s.resolveSelf)
	s.emitter.Builtins(build, s.runtime.Builtins)
	s.registerStandIns()
	s.registerVuePackages()
	build.OnResolve(api.OnResolveOptions{Filter: "^" + unsupportedPrefix}, resolveUnsupported)
	build.OnResolve(api.OnResolveOptions{Filter: `^vue$`}, callback.Guard(s.resolveVue))
	build.OnResolve(api.OnResolveOptions{Filter: "/"}, callback.Guard(s.resolveByCase))
	build.OnLoad(api.OnLoadOptions{Filter: `\.[cm]?[jt]sx?$`, Namespace: "file"}, callback.Guard(s.loadScriptFile))
	s.styles = stylesheet.New(build, s.emitter, stylesheet.Config{
		Runner: s.runner, Seed: s.project.name, Delivery: s.delivery(), Scoping: s.runtime.Scoping, Hooks: s.hooks.Styles,
	})
	return s
}

func (s *session) start() (api.OnStartResult, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	s.runner.Begin()
	s.current = &buildState{vue: sync.OnceValue(s.findVue), spelling: sync.OnceValue(s.findSpelling), unusable: cmp.Or(s.checkOptions(), s.checkTarget())}
	if s.hooks.DevServer != nil {
		s.hooks.DevServer.Started(editCompiler{s})
	}
	return api.OnStartResult{Errors: messages.From(s.emitter.Root, s.current.unusable)}, nil
}

// end forgets the components that a successful build no longer used, and completes the errors of a failed one.
func (s *session) end(result *api.BuildResult) (api.OnEndResult, error) {
	var unreported source.Diagnostics
	s.components.Range(func(path, entry any) bool {
		switch c := entry.(*compiled); {
		case c.checkedIn == s.current && len(result.Errors) > 0:
			unreported.Add(s.unreachedStyleErrors(c))
		case c.checkedIn != s.current && len(result.Errors) == 0:
			s.components.Delete(path)
		}
		return true
	})
	result.Errors = append(result.Errors, messages.From(s.emitter.Root, unreported.Err())...)
	return api.OnEndResult{}, nil
}

func (s *session) delivery() stylesheet.Delivery {
	switch {
	case s.config.Server && s.runtime.InstancesAddStyles:
		return stylesheet.Server
	case s.options.ShadowMode && s.runtime.InstancesAddStyles:
		return stylesheet.Shadow
	case s.options.InjectStyles && !s.config.Server:
		return stylesheet.Inject
	}
	return stylesheet.Extract
}
