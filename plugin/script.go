package plugin

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/script"
)

// loadScript answers with a script that a user wrote.
func (s *session) loadScript(args api.OnLoadArgs, module component.Module) api.OnLoadResult {
	module, err := lowerScript(module)
	if err != nil {
		return s.emitter.Failure(err)
	}
	return s.loadGenerated(args, module)
}

// lowerScript compiles the syntax that esbuild would not compile as Vue's tools do.
func lowerScript(module component.Module) (_ component.Module, err error) {
	if module.Code, _, err = script.CompileJSX(module.Code, module.Dialect); err == nil {
		module.Code, err = script.LowerDecorators(module.Code, module.Dialect)
	}
	return module, err
}

// loadGenerated answers with code that holds no JSX.
func (s *session) loadGenerated(args api.OnLoadArgs, module component.Module) api.OnLoadResult {
	rewritten, err := s.rewrite(module)
	if err != nil {
		return s.emitter.Failure(err)
	}
	rewritten.Code = s.linkHot(args, module, rewritten.Code)
	return s.scriptResult(args, module, rewritten)
}

func (s *session) rewrite(module component.Module) (rewritten extension.Rewritten, err error) {
	if rewritten.Code = module.Code; s.hooks.RewriteScript != nil {
		rewritten, err = s.hooks.RewriteScript(extension.Script{Path: module.Path, Code: module.Code, Dialect: module.Dialect})
	}
	if err == nil && s.config.MarkAsModule && !paths.InPackage(module.Path) {
		rewritten.Code = markLazyModules(rewritten.Code, module.Dialect)
	}
	return rewritten, err
}

func (s *session) scriptResult(args api.OnLoadArgs, module component.Module, rewritten extension.Rewritten) api.OnLoadResult {
	loader := api.LoaderJS
	switch module.Dialect {
	case js.TS:
		loader = api.LoaderTS
	case js.TS | js.JSX:
		loader = api.LoaderTSX
	}
	result := s.emitter.Result(args, rewritten.Code, loader)
	if result.WatchDirs = rewritten.WatchDirs; module.Path != args.Path {
		result.ResolveDir = filepath.Dir(module.Path)
	}
	return result
}

// loadScriptFile answers for a script file that has to change, and leaves any other to esbuild.
func (s *session) loadScriptFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	extension := filepath.Ext(args.Path)
	module := component.Module{Path: args.Path, Dialect: js.DialectOf(extension[1:])}
	mayHoldJSX := module.Dialect&js.JSX != 0 && !s.hostCompilesJSX()
	if args.Suffix != "" || args.With["type"] != "" || !s.loadsAsScript(extension) {
		return api.OnLoadResult{}, nil
	}
	file, err := disk.ReadFile(args.Path)
	if err != nil {
		return api.OnLoadResult{}, nil //nolint:nilerr // esbuild reads it next, and has no limit on its size
	}
	module.Code = file.Text()
	if !paths.InPackage(args.Path) {
		if fault := js.CheckNesting(file.Content, module.Dialect); fault != nil {
			return s.emitter.Failure(file.Errorf(fault.Offset, fault.Offset+1, "%s", fault.Message)), nil //nolint:nilerr // as a message, it has a position
		}
	}

	// What a package ships in a large file has been compiled, and would take long to scan.
	const largestSource = 128 << 10
	isBuilt := len(file.Content) > largestSource && paths.InPackage(args.Path) && !strings.HasSuffix(extension, "x")
	if mayHoldJSX && !isBuilt {
		compiled, changed, err := script.CompileJSX(module.Code, module.Dialect)
		if (changed || err != nil) && !isForeignJSX(file.Content) {
			if module.Code = compiled; err != nil {
				return s.emitter.Failure(err), nil
			}
		}
	}
	if !isBuilt {
		if module.Code, err = script.LowerDecorators(module.Code, module.Dialect); err != nil {
			return s.emitter.Failure(err), nil
		}
	}
	rewritten, err := s.rewrite(module)
	if err != nil {
		return s.emitter.Failure(err), nil
	}
	if rewritten.Code.Code == file.Content {
		return api.OnLoadResult{WatchDirs: rewritten.WatchDirs}, nil
	}
	result := s.scriptResult(args, module, rewritten)
	if result.Loader == api.LoaderJS && (extension == ".jsx" || s.build.InitialOptions.Loader[extension] == api.LoaderJSX) {
		result.Loader = api.LoaderJSX
	}
	return result, nil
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

// isForeignJSX reports whether a file says that its JSX is for another library.
func isForeignJSX(code string) bool {
	for _, sign := range []string{"@jsx", `from 'react'`, `from "react"`, `from 'preact'`, `from "preact"`} {
		if strings.Contains(code, sign) {
			return true
		}
	}
	return false
}
