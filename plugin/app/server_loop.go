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

	"github.com/esvue/esvue/plugin/app/internal/dev/guard"
	"github.com/esvue/esvue/plugin/app/internal/dev/live"
	"github.com/esvue/esvue/plugin/app/internal/dev/updates"
	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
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

// A supervisor is the goroutine that follows a server's files. It previews each change at once,
// and starts builds, which run beside it one at a time.
type supervisor struct {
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

func newSupervisor(server *Server, options Options, report func(Report)) (*supervisor, error) {
	b, err := newDevBuilder(options)
	s := &supervisor{server: server, options: options, report: report, builder: b}
	if err == nil {
		s.watcher, err = watch.NewStream(b.isOutput)
	}
	if err != nil {
		b.close()
		return nil, err
	}
	if err = s.watcher.AddTree(b.root); err == nil && b.routes.publicDir != "" && !isInside(b.routes.publicDir, b.root) {
		err = s.watcher.AddTree(b.routes.publicDir)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	server.routes.Store(b.routes)
	return s, nil
}

func (s *supervisor) close() {
	if s.running != nil {
		s.running.cancel()
		<-s.running.done
	}
	s.watcher.Close()
	s.builder.close()
}

func (s *supervisor) run(stopping <-chan struct{}) {
	defer s.close()
	s.start()
	live.Prepare()
	timer := time.NewTimer(0)
	for {
		var done <-chan struct{}
		if timer.Stop(); s.running != nil {
			done = s.running.done
		} else if !s.due.changedAt.IsZero() {
			timer.Reset(time.Until(s.due.startTime()))
		}
		select {
		case change := <-s.watcher.Changes:
			s.notice(s.watcher.Take(change))
		case request := <-s.server.requests:
			s.notice(s.watcher.Flush())
			s.answer(request)
		case <-timer.C:
			s.start()
		case <-done:
			s.notice(s.watcher.Flush())
			s.finish()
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

func (s *supervisor) answer(request chan *served) {
	switch {
	case s.due.changedAt.IsZero() && s.running != nil:
		s.running.requests = append(s.running.requests, request)
	case s.due.changedAt.IsZero() && !s.failing:
		request <- s.latest
	default:
		if s.due.changedAt.IsZero() {
			s.due.changedAt = time.Now() // the cure may be something unwatched, such as an install
		}
		s.due.requests = append(s.due.requests, request)
		s.due.hurry()
	}
}

func (s *supervisor) notice(changes []watch.Change) {
	for _, change := range changes {
		outcome, matters := s.weigh(change, len(changes) <= maxPreviews)
		if !matters {
			continue
		}
		s.due.changedAt = time.Now()
		if delete(s.due.unfinished, change.Path); outcome == updates.Unfinished {
			s.awaitRest(change.Path)
		}
		if outcome == updates.NeedsBuild || s.failing {
			s.due.hurry()
		}
	}
}

func (s *supervisor) awaitRest(path string) {
	pause := savePause
	if _, isInput := s.builder.inputs.Load(path); isInput && isEmptyFile(os.Stat(path)) {
		pause = emptyPause
	}
	if s.due.unfinished == nil {
		s.due.unfinished = map[string]time.Time{}
	}
	s.due.unfinished[path] = time.Now().Add(pause)
}

func isEmptyFile(info os.FileInfo, err error) bool {
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// weigh previews a change if it may, and reports whether a build must follow.
func (s *supervisor) weigh(change watch.Change, mayPreview bool) (outcome updates.Outcome, matters bool) {
	b := s.builder
	info, err := os.Stat(change.Path)
	isMissing := change.Path != "" && err != nil
	if outcome = updates.NeedsBuild; isMissing || isEmptyFile(info, err) {
		outcome = updates.Unfinished
	}
	isFolder, isKnown := b.inputs.Load(change.Path)
	switch {
	case b.isReconfiguredBy(change):
		s.due.reconfigure = true
		s.overrun()
		return outcome, true
	case isKnown && !isFolder.(bool):
		if outcome != updates.Unfinished && mayPreview && b.routes != nil && !s.due.reconfigure {
			outcome = b.tracker.Preview(change.Path, s.preview)
		}
		s.overrun()
		return outcome, true
	case s.running != nil:
		s.running.touched[change.Path] = true
	}
	switch publicDir := s.server.routes.Load().publicDir; {
	case guard.IsHidden(filepath.Base(change.Path)) || strings.HasSuffix(change.Path, "~"):
		return updates.Shown, false
	case publicDir != "" && isInside(change.Path, publicDir) && !isInside(b.root, publicDir):
		s.due.reload = true
		return outcome, true
	case isMissing && !s.holdsInputs(change.Path): // most likely an editor's
		return updates.Shown, change.Listing
	}
	// A new file may be what an import meant.
	return outcome, change.Listing || !s.due.unfinished[change.Path].IsZero() || s.failing && b.isAffectedBy(change)
}

func (s *supervisor) holdsInputs(dir string) (holds bool) {
	dir += string(filepath.Separator)
	s.builder.inputs.Range(func(path, _ any) bool {
		holds = strings.HasPrefix(path.(string), dir)
		return !holds
	})
	return holds
}

func (s *supervisor) preview(update updates.Update) {
	if s.server.hub.Update(update); len(update.Sheets) > 0 {
		s.styles = nil
	}
}

// overrun gives up on the running build, which may have read a file before or during its change.
func (s *supervisor) overrun() {
	if s.running != nil && s.restarts < maxRestarts {
		s.running.overrun = true
		s.running.cancel()
	}
}

func (s *supervisor) start() {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{backlog: s.due, cancel: cancel, done: make(chan struct{}), touched: map[string]bool{}}
	s.running, s.due = j, backlog{}
	if j.reconfigure || s.builder.routes == nil {
		s.builder.close()
		if s.builder, j.err = newDevBuilder(s.options); j.err != nil {
			close(j.done)
			return
		}
		j.reconfigure = false
		s.server.routes.Store(s.builder.routes)
	}
	b := s.builder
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

func (s *supervisor) finish() {
	j := s.running
	for path := range j.touched {
		if _, isInput := s.builder.inputs.Load(path); isInput {
			s.due.changedAt = time.Now()
			s.due.hurry()
			s.overrun()
		}
	}
	s.running = nil
	j.cancel()
	for _, dir := range s.builder.outsideFolders() {
		_ = s.watcher.Add(dir) // past the system's limit, a linked package goes unwatched
	}
	if s.due.reload = s.due.reload || j.reload && (j.overrun || j.err != nil); j.overrun {
		// Only builds that someone waits for are counted: a user may well type for an hour.
		if s.due.requests = append(s.due.requests, j.requests...); len(j.requests) > 0 || !j.urgentSince.IsZero() || s.latest == nil {
			s.restarts++
			s.due.hurry()
		}
		return
	}
	s.restarts = 0
	s.publish(j)
	for _, request := range j.requests {
		request <- s.latest
	}
}

// publish tells the pages and the host of a build, and makes it the one to serve.
func (s *supervisor) publish(j *job) {
	hub, report := s.server.hub, Report{Err: j.err, Took: j.took}
	if s.failing = j.err != nil; s.failing {
		errors := describeErrors(j.err)
		s.keep(s.server.routes.Load().serveErrors(errors))
		hub.Fail(errors)
	} else {
		update, styles := s.builder.tracker.Adopt(j.draft.snapshot), j.draft.styles
		if update.Reload = update.Reload || j.reload; maps.EqualFunc(styles, s.styles, slices.Equal) {
			styles = nil
		}
		s.styles, report.Result = j.draft.styles, j.draft.Result
		// The files must be there before the pages hear of them.
		s.keep(s.builder.serveDraft(j.draft, rand.Text()[:8], hub.RevisionAfter(update, styles)))
		hub.Succeed(update, styles)
	}
	if s.report != nil {
		s.report(report)
	}
}

// keep adds a build to those that are served, and drops the ones that no page needs.
func (s *supervisor) keep(build *served) {
	s.latest = build
	for name, content := range build.files {
		if same, _ := s.server.output(name); bytes.Equal(same, content) {
			build.files[name] = same // most files outlast an edit, and one copy will do
		}
	}
	inUse := s.server.hub.Builds()
	builds := append(slices.Clone(*s.server.builds.Load()), build)
	builds = slices.DeleteFunc(builds, func(old *served) bool { return old.name == build.name && old != build })
	recent := slices.Clone(builds[max(len(builds)-recentBuilds, 0):])
	builds = slices.DeleteFunc(builds, func(old *served) bool { return !slices.Contains(recent, old) && !slices.Contains(inUse, old.name) })
	s.server.builds.Store(&builds)
}
