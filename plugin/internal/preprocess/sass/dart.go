package sass

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bep/godartsass/v2"

	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// Dart is a Dart Sass process, started on first need. It is safe for concurrent use.
type Dart struct {
	timeout time.Duration
	slots   chan struct{}
	running sync.Map    // importer ID → *compilation
	grown   atomic.Bool // the process has run several compilations at once

	mu      sync.Mutex
	install *Install // of the process
	process *godartsass.Transpiler
}

// NewDart returns a Dart that allows each compilation the given time.
func NewDart(timeout time.Duration) *Dart {
	// Two compilations more than cores hide the waits for imports. Many more only cost isolates.
	return &Dart{timeout: timeout, slots: make(chan struct{}, min(runtime.GOMAXPROCS(0)+2, 12))}
}

// Shrink replaces an idle process that has grown. Dart keeps some 20 MB for each compilation that it has run beside another.
func (d *Dart) Shrink() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process != nil && len(d.slots) == 0 && d.grown.Load() {
		d.grown.Store(false)
		_ = d.restart(d.install) // the next compilation tries again, and reports a failure
	}
}

// Close stops the process.
func (d *Dart) Close() { d.stop(nil) }

// stop stops the process if it is the given one, or whichever it is for nil.
func (d *Dart) stop(process *godartsass.Transpiler) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process != nil && (process == nil || process == d.process) {
		_ = d.process.Close() // an error means that it had stopped already
		d.process = nil
	}
}

func (d *Dart) start(install *Install) (*godartsass.Transpiler, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process != nil && d.install.ID == install.ID {
		return d.process, nil
	}
	err := d.restart(install)
	return d.process, err
}

// restart needs d.mu to be locked.
func (d *Dart) restart(install *Install) (err error) {
	if d.process != nil {
		_ = d.process.Close()
	}
	d.install = install
	d.process, err = godartsass.Start(godartsass.Options{
		DartSassEmbeddedFilename: install.Binary, Timeout: d.timeout, LogEventHandler: d.log, Stderr: io.Discard,
	})
	if err == nil && d.process == nil {
		return godartsass.ErrShutdown
	}
	return err
}

// Compile compiles code in a syntax. A fault in the stylesheet is in the result, not an error.
func (d *Dart) Compile(install *Install, code, syntax string, importer *Importer, sourceMap bool, fuse *tool.Fuse) (*tool.Result, error) {
	d.slots <- struct{}{}
	defer func() { <-d.slots }()
	d.grown.CompareAndSwap(false, len(d.slots) > 1)
	c := &compilation{Importer: importer}
	d.running.Store(importer.id, c)
	defer d.running.Delete(importer.id)

	output, err := d.execute(install, fuse, godartsass.Args{
		Source: code, URL: importer.URL(), SourceSyntax: godartsass.ParseSourceSyntax(syntax),
		ImportResolver: c, EnableSourceMap: sourceMap,
		// Formatting the warnings that nearly every older stylesheet gets takes a third of Sass's time.
		SilenceDeprecations:           []string{"import", "global-builtin", "slash-div", "color-functions"},
		SilenceDependencyDeprecations: true,
	})
	var result tool.Result
	var fault godartsass.SassError
	switch {
	case errors.As(err, &fault):
		result.Error = &tool.Message{Text: fault.Message, Position: tool.Position{Path: fault.Span.Url, Line: 1, Column: fault.Span.Start.Offset}}
	case err != nil:
		return nil, err
	case sourceMap:
		if err := json.Unmarshal([]byte(output.SourceMap), &result); err != nil {
			return nil, fmt.Errorf("cannot read the source map from Sass: %w", err)
		}
	}
	result.Code = output.CSS
	result.Warnings = c.warnings
	return &result, nil
}

func (d *Dart) execute(install *Install, fuse *tool.Fuse, args godartsass.Args) (godartsass.Result, error) {
	for retried := false; ; retried = true {
		if err := fuse.Err(); err != nil {
			return godartsass.Result{}, err
		}
		started := time.Now()
		process, err := d.start(install)
		if err == nil {
			var output godartsass.Result
			output, err = process.Execute(args)
			if err == nil || errors.As(err, new(godartsass.SassError)) {
				return output, err
			}
		}
		// One more try, since the process may have been killed while idle.
		if time.Since(started) >= d.timeout {
			_ = fuse.Blow(fmt.Errorf("the Sass compiler did not finish within %v and was stopped; look for an endless loop", d.timeout))
		} else if retried {
			_ = fuse.Blow(fmt.Errorf("%s stopped unexpectedly (%w); it must be Dart Sass 1.63 or later, as from: npm install -D sass-embedded@1", install.Binary, err))
		}
		if process != nil {
			d.stop(process)
		}
	}
}

// A compilation adapts an Importer to godartsass, and collects its warnings.
type compilation struct {
	*Importer
	warnings []tool.Message
}

func (c *compilation) CanonicalizeURL(url string) (string, error) { return c.Canonicalize(url, "") }

func (c *compilation) Load(url string) (godartsass.Import, error) {
	code, syntax, err := c.Importer.Load(url)
	return godartsass.Import{Content: code, SourceSyntax: godartsass.ParseSourceSyntax(syntax)}, err
}

var logPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(.*?):(\d+):(\d+): (.*)`) })

// log hands an event to its compilation. Of deprecations it keeps only the one for a rule
// that Sass drops: the rest concern a version of Sass that the project does not use.
func (d *Dart) log(event godartsass.LogEvent) {
	id, _ := splitHost(event.Message)
	value, _ := d.running.Load(id)
	c, ok := value.(*compilation)
	if !ok || event.Type == godartsass.LogEventTypeDeprecated && !strings.Contains(event.Message, "It will be omitted") {
		return
	}
	if parts := logPattern().FindStringSubmatch(event.Message); parts != nil {
		line, _ := strconv.Atoi(parts[2])
		column, _ := strconv.Atoi(parts[3])
		c.warnings = append(c.warnings, tool.Message{Text: parts[4], Position: tool.Position{Path: parts[1], Line: line + 1, Column: column}})
	}
}
