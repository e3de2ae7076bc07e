package app

import (
	"cmp"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// Compile turns one of a project's components into one module, as [plugin.Compile] does, with the
// project's settings and aliases. The default mode is "development". Of esbuild's options, only
// Format and Sourcemap count. The error is an *Error.
func Compile(path string, options Options) (plugin.CompileResult, error) {
	options.Mode = cmp.Or(options.Mode, "development")
	p, err := loadProject(options)
	if err != nil {
		return plugin.CompileResult{}, err
	}
	result := plugin.Compile(p.path(path), plugin.CompileOptions{
		Options:   p.vueConfig().Options,
		CommonJS:  p.given.Format == api.FormatCommonJS,
		Sourcemap: p.given.Sourcemap != api.SourceMapNone,
		Alias:     p.aliases.prefixes,
	})
	if len(result.Errors) > 0 {
		return result, &Error{Errors: result.Errors, Warnings: result.Warnings}
	}
	return result, nil
}
