package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app"
)

// A terminal writes to standard error, as esbuild does.
type terminal struct {
	level  api.LogLevel
	limit  int
	format api.FormatMessagesOptions
}

func newTerminal(f flags) terminal {
	t := terminal{level: f.withDefaults.LogLevel, limit: f.withDefaults.LogLimit, format: api.FormatMessagesOptions{LogStyle: f.esbuild.LogStyle}}
	info, err := os.Stderr.Stat()
	isTerminal := err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	t.format.Color = f.esbuild.Color == api.ColorAlways || f.esbuild.Color == api.ColorIfTerminal && isTerminal
	return t
}

func (t terminal) shows(level api.LogLevel) bool {
	return t.level != api.LogLevelSilent && t.level <= level
}

func (t terminal) info(format string, args ...any) {
	if t.shows(api.LogLevelInfo) {
		fmt.Fprintf(os.Stderr, format, args...)
	}
}

func (t terminal) messages(messages []api.Message, kind api.MessageKind, level api.LogLevel) {
	if !t.shows(level) || len(messages) == 0 {
		return
	}
	shown := slices.Clone(messages[:min(len(messages), cmp.Or(max(t.limit, 0), len(messages)))])
	for i := range shown {
		if strings.HasPrefix(shown[i].PluginName, "esvue") {
			shown[i].PluginName = ""
		}
	}
	t.format.Kind = kind
	fmt.Fprint(os.Stderr, strings.Join(api.FormatMessages(shown, t.format), ""))
	if hidden := len(messages) - len(shown); hidden > 0 {
		fmt.Fprintf(os.Stderr, "%d more not shown (--log-limit=0 shows all)\n", hidden)
	}
}

func (t terminal) failure(err error) {
	failed, ok := errors.AsType[*app.Error](err)
	if !ok {
		t.messages([]api.Message{{Text: err.Error()}}, api.ErrorMessage, api.LogLevelError)
		return
	}
	t.messages(failed.Warnings, api.WarningMessage, api.LogLevelWarning)
	t.messages(failed.Errors, api.ErrorMessage, api.LogLevelError)
	t.info("Failed with %s\n", count(len(failed.Errors), "error"))
}

// success prints a build's warnings, its largest files and its time.
func (t terminal) success(result *app.Result, took time.Duration) {
	t.messages(result.Warnings, api.WarningMessage, api.LogLevelWarning)
	if !t.shows(api.LogLevelInfo) {
		return
	}
	const listed = 12
	dir := fromHere(result.OutDir)
	files := slices.SortedStableFunc(slices.Values(result.Files), func(a, b app.File) int { return cmp.Compare(len(b.Contents), len(a.Contents)) })
	var summary strings.Builder
	total := 0
	for i, file := range files {
		total += len(file.Contents)
		if i < listed {
			fmt.Fprintf(&summary, "%10s  %s\n", size(len(file.Contents)), filepath.Join(dir, file.Path))
		}
	}
	if len(files) > listed {
		fmt.Fprintf(&summary, "%10s  and %d more\n", "", len(files)-listed)
	}
	t.info("\n%s\nBuilt %s (%s) in %d ms\n", &summary, count(len(files), "file"), size(total), took.Milliseconds())
}

// fromHere returns a path relative to the working directory, or whole if it has no such form.
func fromHere(path string) string {
	here, _ := os.Getwd() // without it, Rel fails below
	here, _ = filepath.EvalSymlinks(here)
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func size(bytes int) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1000*1000:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
