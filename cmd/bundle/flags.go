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
	port, host, backend      string
	noCache                  bool

	// esbuild holds esbuild's flags alone. withDefaults holds them after our own defaults,
	// which tells a flag that sets the zero value from one that is absent.
	esbuild, withDefaults api.BuildOptions
}

// parseFlags reads the command line. After an error, the flags still say how to print it.
func parseFlags(args []string) (flags, error) {
	var f flags
	f.withDefaults.LogLevel = api.LogLevelInfo
	rest, err := f.takeOwn(args)
	if err != nil {
		return f, err
	}
	f.esbuild, err = cli.ParseBuildOptions(rest)
	if err != nil {
		return f, fmt.Errorf("%w (see bundle --help)", err)
	}
	defaults := []string{"--bundle", "--minify", "--splitting", "--log-level=info", "--log-limit=50"}
	f.withDefaults, err = cli.ParseBuildOptions(append(defaults, rest...))
	return f, err
}

// otherToolsNames says what to do in place of a command or a flag of Vite's or Vue CLI's.
var otherToolsNames = map[string]string{
	"dev":      "run bundle serve, or write ./dev for a file",
	"preview":  "run bundle, and serve its output folder with any web server",
	"--outDir": "write --outdir=DIR",
	"--dest":   "write --outdir=DIR",
	"--base":   "write --public-path=URL",
	"--config": "bundle reads the project's config by itself, and --settings=FILE names another esvue.json",
}

// needsValue reports whether an argument cannot stand alone, as esbuild's --outdir cannot.
func needsValue(name string) bool {
	_, err := cli.ParseBuildOptions([]string{name})
	return err != nil
}

// takeOwn reads our own flags, and returns the arguments that are esbuild's.
func (f *flags) takeOwn(args []string) (rest []string, err error) {
	toggles := map[string]*bool{"--help": &f.help, "-h": &f.help, "help": &f.help, "--version": &f.version, "--watch": &f.watch, "--no-cache": &f.noCache}
	texts := map[string]*string{"--mode": &f.mode, "--settings": &f.settings, "--metafile": &f.metafile, "--port": &f.port, "--host": &f.host, "--backend": &f.backend}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, value, hasValue := strings.Cut(arg, "=")
		if ours := otherToolsNames[name]; ours != "" {
			return nil, fmt.Errorf("%s is not known here: %s", name, ours)
		}
		isValueNext := !hasValue && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-")
		if isValueNext && (texts[name] != nil || toggles[name] == nil && needsValue(name)) { // as Vite and Vue CLI take it: --mode staging
			i++
			value = args[i]
			arg += "=" + value
		}
		switch {
		case toggles[name] != nil && (!hasValue || value == "true" || value == "false"):
			*toggles[name] = value != "false"
		case texts[name] != nil && value != "":
			*texts[name] = value
		case texts[name] != nil:
			return nil, fmt.Errorf("%s needs a value, as in %[1]s=NAME", name)
		case arg == "--sourcemap":
			// esbuild would inline the map, as it does not know that we supply an output folder.
			rest = append(rest, "--sourcemap=linked")
		default:
			rest = append(rest, arg)
		}
	}
	return rest, nil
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
	target := reflect.ValueOf(options).Elem()
	given := reflect.ValueOf(f.esbuild)
	for i := range target.NumField() {
		field := target.Field(i)
		value := given.Field(i)
		switch {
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
