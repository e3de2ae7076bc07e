package plugin

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/script"
	"github.com/esvue/esvue/plugin/internal/tstype"
)

// loadScript answers with a script that a user wrote.
func (s *session) loadScript(args api.OnLoadArgs, module component.Module) api.OnLoadResult {
	module, err := s.lowerScript(module)
	if err != nil {
		return s.emitter.Failure(err)
	}
	return s.loadGenerated(args, module)
}

// lowerScript compiles the syntax that esbuild would not compile as Vue's tools do.
func (s *session) lowerScript(module component.Module) (component.Module, error) {
	code, _, err := s.config.Target.CompileJSX(module.Code, module.Dialect)
	if err != nil {
		return module, err
	}
	module.Code, err = s.lowerDecorators(module, code)
	return module, err
}

// lowerDecorators compiles the decorators in the code of a module.
func (s *session) lowerDecorators(module component.Module, code source.Text) (source.Text, error) {
	if s.hooks.DecoratorMetadata && !paths.InPackage(module.Path) {
		code = tstype.AddDecoratorMetadata(code, module.Dialect, s.hooks.StrictNullChecks)
	}
	return script.LowerDecorators(code, module.Dialect)
}

// loadGenerated answers with code that holds no JSX.
func (s *session) loadGenerated(args api.OnLoadArgs, module component.Module) api.OnLoadResult {
	rewritten, err := s.rewrite(module, args.Suffix)
	if err != nil {
		return s.emitter.Failure(err)
	}
	rewritten.Code = s.linkPart(args, module, rewritten.Code)
	return s.scriptResult(args, module, rewritten)
}

func (s *session) rewrite(module component.Module, suffix string) (rewritten extension.Rewritten, err error) {
	if s.hooks.RewriteScript != nil {
		rewritten, err = s.hooks.RewriteScript(extension.Script{Path: module.Path, Suffix: suffix, Code: module.Code, Dialect: module.Dialect})
	} else {
		rewritten.Code = s.refuseFolderImports(module.Code, module.Dialect)
	}
	if err == nil && s.config.MarkAsModule && !paths.InPackage(module.Path) {
		rewritten.Code = markLazyModules(rewritten.Code, module.Dialect)
	}
	return rewritten, err
}

func (s *session) scriptResult(args api.OnLoadArgs, module component.Module, rewritten extension.Rewritten) api.OnLoadResult {
	loader := api.LoaderJS
	switch {
	case rewritten.PlainJS:
	case module.Dialect == js.TS:
		loader = api.LoaderTS
	case module.Dialect == js.TS|js.JSX:
		loader = api.LoaderTSX
	}
	result := s.emitter.Result(args, rewritten.Code, loader)
	result.WatchDirs = rewritten.WatchDirs
	result.WatchFiles = rewritten.WatchFiles
	if module.Path != args.Path {
		result.ResolveDir = filepath.Dir(module.Path)
	}
	return result
}

// loadScriptFile answers for a script file that has to change, and leaves any other to esbuild.
func (s *session) loadScriptFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	extension := filepath.Ext(args.Path)
	if args.Suffix != "" || args.With["type"] != "" || !s.loadsAsScript(extension) {
		return api.OnLoadResult{}, nil
	}
	isOnDisk := s.hooks.ReadSource == nil
	file, err := s.readSource(args.Path)
	if err != nil && !isOnDisk {
		return s.emitter.Failure(err), nil
	} else if err != nil {
		return api.OnLoadResult{}, nil //nolint:nilerr // esbuild reads it next, and has no limit on its size
	}
	module, rewritten, err := s.compileScriptFile(file)
	if err != nil {
		return s.emitter.Failure(err), nil
	}
	rewritten.Code = s.linkFile(module, rewritten.Code)
	if isOnDisk && rewritten.Code.Code == file.Content {
		return api.OnLoadResult{WatchDirs: rewritten.WatchDirs, WatchFiles: rewritten.WatchFiles}, nil
	}
	result := s.scriptResult(args, module, rewritten)
	if result.Loader == api.LoaderJS && (extension == ".jsx" || s.build.InitialOptions.Loader[extension] == api.LoaderJSX) {
		result.Loader = api.LoaderJSX
	}
	return result, nil
}

// compileScriptFile lowers and rewrites a JavaScript or TypeScript file. It may run beside a build.
func (s *session) compileScriptFile(file *source.File) (module component.Module, rewritten extension.Rewritten, err error) {
	module = component.Module{Code: file.Text(), Path: file.Path, Dialect: js.DialectOf(filepath.Ext(file.Path)[1:])}
	inPackage := paths.InPackage(file.Path)
	if !inPackage {
		if err := script.Check(module.Code, module.Dialect); err != nil {
			return module, rewritten, err
		}
	}
	// What a package ships in a large file has been compiled, and would take long to scan.
	const largestSource = 128 << 10
	isBuilt := inPackage && len(file.Content) > largestSource && !strings.HasSuffix(file.Path, "x")
	if !isBuilt {
		module.Code, err = s.lowerFile(module)
		if err != nil {
			return module, rewritten, err
		}
	}
	rewritten, err = s.rewrite(module, "")
	return module, rewritten, err
}

// lowerFile is lowerScript for a file, whose JSX may be for another library.
func (s *session) lowerFile(module component.Module) (source.Text, error) {
	code := module.Code
	if module.Dialect&js.JSX != 0 && !s.hostCompilesJSX() {
		compiled, changed, err := s.config.Target.CompileJSX(code, module.Dialect)
		if (changed || err != nil) && !script.IsForeignJSX(code.Code, module.Dialect) {
			if err != nil {
				return code, err
			}
			code = compiled
		}
	}
	return s.lowerDecorators(module, code)
}

func (s *session) hostCompilesJSX() bool {
	o := s.build.InitialOptions
	return o.JSX != api.JSXTransform || o.JSXFactory != "" || o.JSXImportSource != ""
}

func (s *session) loadsAsScript(extension string) bool {
	switch s.build.InitialOptions.Loader[extension] {
	case api.LoaderNone, api.LoaderDefault, api.LoaderJS, api.LoaderJSX, api.LoaderTS, api.LoaderTSX:
		return true
	}
	return false
}
