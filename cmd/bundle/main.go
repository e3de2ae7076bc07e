// Bundle builds Vue applications and components with esbuild. Run "bundle --help" for its use.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app"
)

//go:embed help.txt
var help string

func main() {
	os.Exit(run(os.Args[1:]))
}

var commands = map[string]func(flags, terminal) error{
	"build": build, "serve": serve, "init": initialize, "compile": compile, "inspect": inspect,
}

// run returns the exit code.
func run(args []string) int {
	command := build
	if len(args) > 0 && commands[args[0]] != nil {
		command = commands[args[0]]
		args = args[1:]
	}
	f, err := parseFlags(args)
	out := newTerminal(f)
	switch {
	case f.help:
		fmt.Print(help)
		return 0
	case f.version:
		fmt.Println(version())
		return 0
	case err == nil:
		err = command(f, out)
	}
	if err != nil {
		out.failure(err)
		return 1
	}
	return 0
}

func build(f flags, out terminal) error {
	if f.port != "" || f.host != "" || f.backend != "" {
		return errors.New("--port, --host and --backend are for bundle serve")
	}
	if f.watch {
		return watch(f, out)
	}
	pauseCollector(machineMemory()) // the process ends with the build, so collecting garbage would only take time
	start := time.Now()
	ctx, stop := untilInterrupted()
	defer stop()
	result, err := app.BuildContext(ctx, f.options())
	return finish(f, out, app.Report{Result: result, Err: err, Took: time.Since(start)})
}

func watch(f flags, out terminal) error {
	ctx, stop := untilInterrupted()
	defer stop()
	return app.Watch(ctx, f.options(), func(report app.Report) {
		if err := finish(f, out, report); err != nil {
			out.failure(err)
		}
		out.info("Watching for changes...\n")
	})
}

// untilInterrupted returns a context that the first signal ends, so that work can clean up. A second one kills the process.
func untilInterrupted() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// finish does what follows a build.
func finish(f flags, out terminal, report app.Report) error {
	if report.Err != nil {
		return report.Err
	}
	out.success(report.Result, report.Took)
	if f.metafile != "" {
		return os.WriteFile(f.metafile, []byte(report.Result.Metafile), 0o666)
	}
	return nil
}

func inspect(f flags, _ terminal) error {
	if len(f.esbuild.EntryPoints) != 1 {
		return errors.New("inspect takes one file: bundle inspect FILE.vue")
	}
	text, err := app.Inspect(f.esbuild.EntryPoints[0], f.options())
	fmt.Print(text)
	return err
}

func initialize(f flags, out terminal) error {
	if len(f.esbuild.EntryPoints) > 0 {
		return errors.New("init takes no file: run it in the project's folder")
	}
	result, err := app.Init(f.options())
	if err != nil {
		return err
	}
	out.info("Wrote %s\n", fromHere(result.Path))
	if len(result.Notes) > 0 {
		out.info("\nNot carried over:\n")
	}
	for _, note := range result.Notes {
		out.info("  %s\n", note)
	}
	return nil
}

func compile(f flags, out terminal) error {
	if len(f.esbuild.EntryPoints) != 1 {
		return errors.New("compile takes one file: bundle compile FILE.vue")
	}
	if f.esbuild.Format == api.FormatIIFE {
		return errors.New("compile leaves imports alone, so it needs --format=esm or --format=cjs")
	}
	result, err := app.Compile(f.esbuild.EntryPoints[0], f.options())
	if err != nil {
		return err
	}
	out.messages(result.Warnings, api.WarningMessage, api.LogLevelWarning)
	_, err = fmt.Print(result.Code)
	return err
}

func version() string {
	own := "(devel)"
	esbuild := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version != "" {
			own = info.Main.Version
		}
		for _, module := range info.Deps {
			if module.Path == "github.com/evanw/esbuild" {
				esbuild = module.Version
			}
		}
	}
	return "esvue " + own + ", esbuild " + esbuild
}
