package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/evanw/esbuild/pkg/cli"

	"github.com/esvue/esvue/plugin/app"
)

// flags is a parsed command line.
type flags struct {
	help, version, watch     bool
	mode, settings, metafile string
	port, host               string
	noCache                  bool

	// esbuild holds esbuild's flags alone. withDefaults holds them after our own defaults,
	// which tells a flag that sets the zero value from one that is absent.
	esbuild, withDefaults api.BuildOptions
}

func parseFlags(args []string) (f flags, err error) {
	f.withDefaults.LogLevel = api.LogLevelInfo
	var rest []string
	for _, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		toggle := map[string]*bool{"--help": &f.help, "-h": &f.help, "--version": &f.version, "--watch": &f.watch, "--no-cache": &f.noCache}[name]
		text := map[string]*string{"--mode": &f.mode, "--settings": &f.settings, "--metafile": &f.metafile, "--port": &f.port, "--host": &f.host}[name]
		switch {
		case toggle != nil && (!hasValue || value == "true" || value == "false"):
			*toggle = value != "false"
		case text != nil && value != "":
			*text = value
		case text != nil:
			return f, fmt.Errorf("%s needs a value, as in %[1]s=NAME", name)
		case arg == "--sourcemap": // esbuild would inline it, not knowing that we supply an output folder
			rest = append(rest, "--sourcemap=linked")
		default:
			rest = append(rest, arg)
		}
	}
	if f.esbuild, err = cli.ParseBuildOptions(rest); err != nil {
		return f, fmt.Errorf("%w (see bundle --help)", err)
	}
	f.withDefaults, err = cli.ParseBuildOptions(append([]string{"--bundle", "--minify", "--splitting", "--log-level=info", "--log-limit=50"}, rest...))
	return f, err
}

func (f flags) options() app.Options {
	options := app.Options{Mode: f.mode, SettingsFile: f.settings, Esbuild: f.override}
	if f.noCache {
		options.Configure = func(s *app.Settings) { s.Preprocess.NoCache = true }
	}
	return options
}

// override lays the flags that were given over our defaults. Maps are merged.
func (f flags) override(options *api.BuildOptions) {
	target, given := reflect.ValueOf(options).Elem(), reflect.ValueOf(f.esbuild)
	for i := range target.NumField() {
		switch field, value := target.Field(i), given.Field(i); {
		case value.Kind() == reflect.Map && !field.IsNil():
			for key, item := range value.Seq2() {
				field.SetMapIndex(key, item)
			}
		case !value.IsZero():
			field.Set(value)
		}
	}
	options.Bundle = options.Bundle && f.withDefaults.Bundle
	options.Splitting = options.Splitting && f.withDefaults.Splitting
	options.MinifySyntax = options.MinifySyntax && f.withDefaults.MinifySyntax
	options.MinifyWhitespace = options.MinifyWhitespace && f.withDefaults.MinifyWhitespace
	options.MinifyIdentifiers = options.MinifyIdentifiers && f.withDefaults.MinifyIdentifiers
	options.Metafile = f.metafile != ""
	if !options.Bundle {
		options.Alias = nil // esbuild refuses these without bundling
	}
}
