package app

import (
	"bytes"
	"context"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/plugin/app/internal/guard"
	"github.com/esvue/esvue/plugin/app/internal/hot"
	"github.com/esvue/esvue/plugin/app/internal/live"
	"github.com/esvue/esvue/plugin/app/internal/watch"
)

// How long the files must rest before a build starts.
const (
	burstPause = 15 * time.Millisecond  // when someone waits for it
	savePause  = 400 * time.Millisecond // when a file looks half saved
	emptyPause = 2 * time.Second        // when an input is empty, which is hardly ever meant
	idlePause  = time.Second            // when the pages already show the changes
	maxPause   = 2 * time.Second        // from the first change that someone waits for, should they never rest
)

const (
	maxPreviews  = 16 // more changes at once, as from a switch of branch, are left to a build
	maxRestarts  = 4  // of builds in a row, for a file that never stops changing
	recentBuilds = 3  // are kept for pages that have yet to connect
)

// A developer is the goroutine that follows a server's files. It previews each change at once,
// and starts builds, which run beside it one at a time.
type developer struct {
	server  *Server
	options Options
	report  func(Report)
	watcher *watch.Stream
	builder *devBuilder

	latest  *served
	styles  live.Styles // what the pages have; nil once a preview has changed them
	failing bool

	due      backlog // what the next build is for
	running  *job
	restarts int
}

// A backlog is what has happened since a build started.
type backlog struct {
	changedAt   time.Time            // of the last change; zero if there is none
	urgentSince time.Time            // zero unless a page or a request waits for the build
	unfinished  map[string]time.Time // until when to wait for the rest of each file
	reconfigure bool
	reload      bool
	requests    []chan *served
}

// A job is a build in progress.
type job struct {
	backlog
	cancel  context.CancelFunc
	done    chan struct{}
	touched map[string]bool // changed meanwhile, and not known as inputs at the time
	overrun bool            // an input has changed meanwhile

	draft *draft
	err   error
	took  time.Duration
}

func newDeveloper(server *Server, options Options, report func(Report)) (*developer, error) {
	b, err := newDevBuilder(options)
	d := &developer{server: server, options: options, report: report, builder: b}
	if err == nil {
		d.watcher, err = watch.NewStream(b.isOutput)
	}
	if err != nil {
		b.close()
		return nil, err
	}
	if err = d.watcher.AddTree(b.root); err == nil && b.routes.publicDir != "" && !isInside(b.routes.publicDir, b.root) {
		err = d.watcher.AddTree(b.routes.publicDir)
	}
	if err != nil {
		d.close()
		return nil, err
	}
	server.routes.Store(b.routes)
	return d, nil
}

func (d *developer) close() {
	if d.running != nil {
		d.running.cancel()
		<-d.running.done
	}
	d.watcher.Close()
	d.builder.close()
}

func (d *developer) run(stopping <-chan struct{}) {
	defer d.close()
	d.start()
	live.Prepare()
	timer := time.NewTimer(0)
	for {
		var done <-chan struct{}
		if timer.Stop(); d.running != nil {
			done = d.running.done
		} else if !d.due.changedAt.IsZero() {
			timer.Reset(time.Until(d.due.startTime()))
		}
		select {
		case change := <-d.watcher.Changes:
			d.notice(d.watcher.Take(change))
		case request := <-d.server.requests:
			d.notice(d.watcher.Flush())
			d.answer(request)
		case <-timer.C:
			d.start()
		case <-done:
			d.notice(d.watcher.Flush())
			d.finish()
		case <-stopping:
			return
		}
	}
}

func (b *backlog) startTime() time.Time {
	switch {
	case !b.urgentSince.IsZero() && b.changedAt.Sub(b.urgentSince) > maxPause:
		return b.changedAt
	case len(b.unfinished) > 0:
		return slices.MaxFunc(append(slices.Collect(maps.Values(b.unfinished)), b.changedAt.Add(burstPause)), time.Time.Compare)
	case b.urgentSince.IsZero():
		return b.changedAt.Add(idlePause)
	}
	return b.changedAt.Add(burstPause)
}

func (b *backlog) hurry() {
	if b.urgentSince.IsZero() {
		b.urgentSince = time.Now()
	}
}

func (d *developer) answer(request chan *served) {
	switch {
	case d.due.changedAt.IsZero() && d.running != nil:
		d.running.requests = append(d.running.requests, request)
	case d.due.changedAt.IsZero() && !d.failing:
		request <- d.latest
	default:
		if d.due.changedAt.IsZero() {
			d.due.changedAt = time.Now() // the cure may be something unwatched, such as an install
		}
		d.due.requests = append(d.due.requests, request)
		d.due.hurry()
	}
}

func (d *developer) notice(changes []watch.Change) {
	for _, change := range changes {
		outcome, matters := d.weigh(change, len(changes) <= maxPreviews)
		if !matters {
			continue
		}
		d.due.changedAt = time.Now()
		if delete(d.due.unfinished, change.Path); outcome == hot.Unfinished {
			d.awaitRest(change.Path)
		}
		if outcome == hot.NeedsBuild || d.failing {
			d.due.hurry()
		}
	}
}

func (d *developer) awaitRest(path string) {
	pause := savePause
	if _, isInput := d.builder.inputs.Load(path); isInput && isEmptyFile(os.Stat(path)) {
		pause = emptyPause
	}
	if d.due.unfinished == nil {
		d.due.unfinished = map[string]time.Time{}
	}
	d.due.unfinished[path] = time.Now().Add(pause)
}

func isEmptyFile(info os.FileInfo, err error) bool {
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// weigh previews a change if it may, and reports whether a build must follow.
func (d *developer) weigh(change watch.Change, mayPreview bool) (outcome hot.Outcome, matters bool) {
	b := d.builder
	info, err := os.Stat(change.Path)
	isMissing := change.Path != "" && err != nil
	if outcome = hot.NeedsBuild; isMissing || isEmptyFile(info, err) {
		outcome = hot.Unfinished
	}
	isFolder, isKnown := b.inputs.Load(change.Path)
	switch {
	case b.isReconfiguredBy(change):
		d.due.reconfigure = true
		d.overrun()
		return outcome, true
	case isKnown && !isFolder.(bool):
		if outcome != hot.Unfinished && mayPreview && b.routes != nil && !d.due.reconfigure {
			outcome = b.tracker.Preview(change.Path, d.preview)
		}
		d.overrun()
		return outcome, true
	case d.running != nil:
		d.running.touched[change.Path] = true
	}
	switch publicDir := d.server.routes.Load().publicDir; {
	case guard.IsHidden(filepath.Base(change.Path)) || strings.HasSuffix(change.Path, "~"):
		return hot.Shown, false
	case publicDir != "" && isInside(change.Path, publicDir) && !isInside(b.root, publicDir):
		d.due.reload = true
		return outcome, true
	case isMissing && !d.holdsInputs(change.Path): // most likely an editor's
		return hot.Shown, change.Listing
	}
	// A new file may be what an import meant.
	return outcome, change.Listing || !d.due.unfinished[change.Path].IsZero() || d.failing && b.isAffectedBy(change)
}

func (d *developer) holdsInputs(dir string) (holds bool) {
	dir += string(filepath.Separator)
	d.builder.inputs.Range(func(path, _ any) bool {
		holds = strings.HasPrefix(path.(string), dir)
		return !holds
	})
	return holds
}

func (d *developer) preview(update hot.Update) {
	if d.server.hub.Update(update); len(update.Sheets) > 0 {
		d.styles = nil
	}
}

// overrun gives up on the running build, which may have read a file before or during its change.
func (d *developer) overrun() {
	if d.running != nil && d.restarts < maxRestarts {
		d.running.overrun = true
		d.running.cancel()
	}
}

func (d *developer) start() {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{backlog: d.due, cancel: cancel, done: make(chan struct{}), touched: map[string]bool{}}
	d.running, d.due = j, backlog{}
	if j.reconfigure || d.builder.routes == nil {
		d.builder.close()
		if d.builder, j.err = newDevBuilder(d.options); j.err != nil {
			close(j.done)
			return
		}
		j.reconfigure = false
		d.server.routes.Store(d.builder.routes)
	}
	b := d.builder
	go func() {
		defer close(j.done)
		canceled := make(chan struct{})
		stop := context.AfterFunc(ctx, func() {
			defer close(canceled)
			b.context.Cancel()
		})
		start := time.Now()
		j.draft, j.err = b.draft()
		if j.took = time.Since(start); !stop() {
			<-canceled // or it could hit the next build
		}
	}()
}

func (d *developer) finish() {
	j := d.running
	for path := range j.touched {
		if _, isInput := d.builder.inputs.Load(path); isInput {
			d.due.changedAt = time.Now()
			d.due.hurry()
			d.overrun()
		}
	}
	d.running = nil
	j.cancel()
	for _, dir := range d.builder.outsideFolders() {
		_ = d.watcher.Add(dir) // past the system's limit, a linked package goes unwatched
	}
	if d.due.reload = d.due.reload || j.reload && (j.overrun || j.err != nil); j.overrun {
		// Only builds that someone waits for are counted: a user may well type for an hour.
		if d.due.requests = append(d.due.requests, j.requests...); len(j.requests) > 0 || !j.urgentSince.IsZero() || d.latest == nil {
			d.restarts++
			d.due.hurry()
		}
		return
	}
	d.restarts = 0
	d.publish(j)
	for _, request := range j.requests {
		request <- d.latest
	}
}

// publish tells the pages and the host of a build, and makes it the one to serve.
func (d *developer) publish(j *job) {
	hub, report := d.server.hub, Report{Err: j.err, Took: j.took}
	if d.failing = j.err != nil; d.failing {
		errors := describeErrors(j.err)
		d.keep(d.server.routes.Load().serveErrors(errors))
		hub.Fail(errors)
	} else {
		update, styles := d.builder.tracker.Adopt(j.draft.snapshot), j.draft.styles
		if update.Reload = update.Reload || j.reload; maps.EqualFunc(styles, d.styles, slices.Equal) {
			styles = nil
		}
		d.styles, report.Result = j.draft.styles, j.draft.Result
		// The files must be there before the pages hear of them.
		d.keep(d.builder.serveDraft(j.draft, rand.Text()[:8], hub.RevisionAfter(update, styles)))
		hub.Succeed(update, styles)
	}
	if d.report != nil {
		d.report(report)
	}
}

// keep adds a build to those that are served, and drops the ones that no page needs.
func (d *developer) keep(build *served) {
	d.latest = build
	for name, content := range build.files {
		if same, _ := d.server.output(name); bytes.Equal(same, content) {
			build.files[name] = same // most files outlast an edit, and one copy will do
		}
	}
	inUse := d.server.hub.Builds()
	builds := append(slices.Clone(*d.server.builds.Load()), build)
	builds = slices.DeleteFunc(builds, func(old *served) bool { return old.name == build.name && old != build })
	recent := slices.Clone(builds[max(len(builds)-recentBuilds, 0):])
	builds = slices.DeleteFunc(builds, func(old *served) bool { return !slices.Contains(recent, old) && !slices.Contains(inUse, old.name) })
	d.server.builds.Store(&builds)
}
