package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app"
)

func serve(f flags, out terminal) error {
	options, err := f.serverOptions()
	if err != nil {
		return err
	}
	ctx, stop := untilInterrupted()
	defer stop()
	built := budgetCollector(machineMemory())
	r := reporter{out: out}
	server, err := app.NewServer(options, func(build app.Report) {
		built()
		r.report(build)
	})
	if err != nil {
		return err
	}
	defer server.Close()
	listener, url, err := server.Listen()
	if err != nil {
		return fmt.Errorf("%w (choose another with --port=N, or a free one with --port=0)", err)
	}
	fmt.Println("Serving on " + url)

	web := &http.Server{Handler: server, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = web.Close() }) // nothing is lost if it fails
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (f flags) serverOptions() (app.Options, error) {
	options := f.options()
	port, err := strconv.ParseUint(f.port, 10, 16)
	if f.port != "" && err != nil {
		return options, fmt.Errorf("--port must be a number up to 65535, not %q", f.port)
	}
	configure := options.Configure
	options.Configure = func(s *app.Settings) {
		if configure != nil {
			configure(s)
		}
		if f.port != "" {
			s.DevServer.Port = new(int(port))
		}
		s.DevServer.Host = cmp.Or(f.host, s.DevServer.Host)
		s.DevServer.Backend.Target = cmp.Or(f.backend, s.DevServer.Backend.Target)
	}
	return options, nil
}

// A reporter prints what is news about a build. Most follow an edit that the page already shows.
type reporter struct {
	out      terminal
	healthy  bool
	errors   string
	warnings []api.Message
}

func (r *reporter) report(build app.Report) {
	if build.Err != nil {
		if build.Err.Error() != r.errors {
			r.out.failure(build.Err)
		}
		r.healthy = false
		r.errors = build.Err.Error()
		return
	}
	if warnings := build.Result.Warnings; !reflect.DeepEqual(warnings, r.warnings) {
		r.out.messages(warnings, api.WarningMessage, api.LogLevelWarning)
		r.warnings = warnings
	}
	if !r.healthy {
		r.out.info("Built in %d ms\n", build.Took.Milliseconds())
	}
	r.healthy = true
	r.errors = ""
}
