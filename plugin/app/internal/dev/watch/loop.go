// Package watch builds a project again whenever its files change.
package watch

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	maxPreviews = 16 // more changes at once, as from a switch of branch, are left to a build
	maxRestarts = 4  // of builds in a row, for a file that never stops changing
)

// pollPause is the least time between two looks for changes that came with no event.
const pollPause = time.Second

// A Loop follows a project's files. It previews each change at once, and starts builds,
// which run beside it one at a time.
type Loop struct {
	load     func() *Project
	requests chan chan struct{}
	stopped  chan struct{}

	// Only Run uses the rest.
	project   *Project
	watcher   *watcher
	due       backlog // what the next build is for
	running   *job
	took      time.Duration // by the last build that ran to its end
	restarts  int
	published bool // any build has been
	warned    bool // of the watcher's fault
	failing   bool // the last one that was published failed
}

// A job is a build in progress.
type job struct {
	backlog
	started time.Time
	touched []string // changed meanwhile, and not known as inputs at the time
	cancel  context.CancelFunc
	done    chan struct{}
	overrun bool // an input has changed meanwhile

	publish func(News)
	ok      bool
}

// New returns the loop for a project. It calls load to load the project again when a setting changes.
func New(project *Project, load func() *Project) *Loop {
	l := &Loop{project: project, load: load, watcher: newWatcher(), requests: make(chan chan struct{}), stopped: make(chan struct{})}
	l.due.unfinished = map[string]time.Time{}
	l.notice(l.watcher.follow(project))
	return l
}

// Run builds the project now and after each change, until ctx is done. Then it closes the project.
func (l *Loop) Run(ctx context.Context) {
	defer l.close()
	l.start()
	poll := time.NewTimer(pollPause)
	for {
		var finished <-chan struct{}
		var rested <-chan time.Time
		if l.running != nil {
			finished = l.running.done
		} else if !l.due.isEmpty() {
			rested = time.After(time.Until(l.due.startTime(l.took)))
		}
		select {
		case event := <-l.watcher.events:
			l.notice(l.watcher.take(event))
		case request := <-l.requests:
			l.notice(l.watcher.take())
			l.notice(l.watcher.scan(changes{}, true))
			l.answer(request)
		case <-poll.C:
			start := time.Now()
			found := l.watcher.scan(changes{}, false)
			poll.Reset(max(pollPause, 50*time.Since(start))) // a large project or a slow drive is polled less often
			l.notice(found)
		case <-rested:
			l.start()
		case <-finished:
			l.notice(l.watcher.take())
			l.finish()
		case <-ctx.Done():
			return
		}
	}
}

func (l *Loop) close() {
	if l.running != nil {
		l.running.cancel()
		<-l.running.done
	}
	l.watcher.close()
	l.project.Close()
	close(l.stopped)
}

// Wait waits for Run to return.
func (l *Loop) Wait() { <-l.stopped }

// Sync waits until a build of the files as they are now has been published.
// It reports false if the loop stops first.
func (l *Loop) Sync() bool {
	answered := make(chan struct{})
	select {
	case l.requests <- answered:
	case <-l.stopped:
	}
	select {
	case <-answered:
		return true
	case <-l.stopped:
		return false
	}
}

func (l *Loop) answer(request chan struct{}) {
	switch {
	case l.due.isEmpty() && l.running != nil:
		l.running.requests = append(l.running.requests, request)
	case l.due.isEmpty() && !l.failing:
		close(request)
	default:
		// After a failure it builds even with no change: the cure may be unwatched, such as an install.
		l.due.requests = append(l.due.requests, request)
		l.due.hurry()
	}
}

// notice previews changes, and schedules a build if any of them matters.
func (l *Loop) notice(found changes) {
	l.tell(found)
	for _, path := range found.paths() {
		info, err := os.Stat(path)
		isEmpty := err == nil && info.Mode().IsRegular() && info.Size() == 0
		outcome := NeedsBuild
		if err != nil || isEmpty {
			outcome = Unfinished
		}
		pause := savePause
		switch {
		case slices.Contains(l.project.Config, path):
			l.due.reconfigure = true
			l.overrun()
		case l.project.reads(path):
			if isEmpty {
				pause = emptyPause
			}
			if outcome != Unfinished && len(found) <= maxPreviews && l.project.Preview != nil && !l.due.reconfigure {
				outcome = l.project.Preview(path)
			}
			if outcome == Shown && l.running != nil && len(l.running.requests) == 0 {
				l.restarts = 0 // the running build must not be let through, as it would take the pages back
			}
			l.overrun()
		default:
			if l.running != nil {
				l.running.touched = append(l.running.touched, path)
			}
			if isScratch(path) || !found[path] && !l.matters(path) {
				continue
			}
			if l.project.isPublic(path) {
				l.due.publicChanged = true
			} else if err != nil {
				outcome = Shown // most likely an editor's file. The inputs in a folder that has gone are changes of their own.
			}
		}
		l.due.add(path, outcome, pause)
		if l.failing {
			l.due.hurry()
		}
	}
}

func (l *Loop) tell(found changes) {
	if l.project.Changed != nil && len(found) > 0 {
		l.project.Changed(found.paths())
	}
}

// matters reports whether writing to something other than an input may alter the build.
// Creating or removing it always may, as a new file may be what an import meant.
func (l *Loop) matters(path string) bool {
	_, isAwaited := l.due.unfinished[path]
	return isAwaited || l.project.isPublic(path) || l.project.lists(path) && (l.failing || l.project.Preview == nil)
}

// overrun gives up on the running build, which may have read a file before or during its change.
func (l *Loop) overrun() {
	if l.running != nil && l.restarts < maxRestarts {
		l.running.overrun = true
		l.running.cancel()
	}
}

func (l *Loop) start() {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{backlog: l.due, started: time.Now(), cancel: cancel, done: make(chan struct{})}
	l.running = j
	l.due = backlog{unfinished: map[string]time.Time{}}
	if j.reconfigure || l.project.Broken && l.published {
		l.project.Close()
		l.project = l.load()
		l.notice(l.watcher.follow(l.project))
	}
	go j.run(ctx, l.project)
}

func (j *job) run(ctx context.Context, project *Project) {
	defer close(j.done)
	canceled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(canceled)
		project.Cancel()
	})
	j.publish, j.ok = project.Build()
	if !stop() {
		<-canceled // or it could hit the next build
	}
}

func (l *Loop) finish() {
	j := l.running
	if changed := l.watcher.track(j.started); len(changed) > 0 || slices.ContainsFunc(j.touched, l.project.reads) {
		l.tell(changed)
		l.due.hurry()
		l.overrun()
	}
	l.running = nil
	j.cancel()
	if j.publicChanged && (j.overrun || !j.ok) {
		l.due.publicChanged = true
	}
	if j.overrun {
		l.due.requests = append(l.due.requests, j.requests...)
		// Only builds that someone waits for are counted: a user may well type for an hour.
		if len(j.requests) > 0 || j.isUrgent() || !l.published {
			l.restarts++
			l.due.hurry()
		}
		return
	}
	l.took = time.Since(j.started)
	l.restarts = 0
	l.published = true
	l.failing = !j.ok
	news := News{PublicChanged: j.publicChanged}
	if l.watcher.fault != nil && !l.warned {
		news.Warning = explain(l.watcher.fault)
		l.warned = true
	}
	j.publish(news)
	for _, request := range j.requests {
		close(request)
	}
}
