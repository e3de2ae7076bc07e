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
	restarts  int
	published bool // any build has been
	failing   bool // the last one that was published failed
}

// A job is a build in progress.
type job struct {
	backlog
	touched []string // changed meanwhile, and not known as inputs at the time
	cancel  context.CancelFunc
	done    chan struct{}
	overrun bool // an input has changed meanwhile

	publish func(News)
	ok      bool
}

// New returns the loop for a project. It calls load to load the project again when a setting changes.
func New(project *Project, load func() *Project) (*Loop, error) {
	l := &Loop{project: project, load: load, requests: make(chan chan struct{}), stopped: make(chan struct{})}
	var err error
	l.watcher, err = newWatcher(project)
	return l, err
}

// Run builds the project now and after each change, until ctx is done. Then it closes the project.
func (l *Loop) Run(ctx context.Context) {
	defer l.close()
	l.start()
	for {
		var finished <-chan struct{}
		var rested <-chan time.Time
		if l.running != nil {
			finished = l.running.done
		} else if !l.due.isEmpty() {
			rested = time.After(time.Until(l.due.startTime()))
		}
		select {
		case event := <-l.watcher.events:
			l.notice(l.watcher.take(event))
		case request := <-l.requests:
			l.notice(l.watcher.flush())
			l.answer(request)
		case <-rested:
			l.start()
		case <-finished:
			l.notice(l.watcher.flush())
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
func (l *Loop) notice(changes []change) {
	for _, c := range changes {
		outcome := outcomeOf(c.path)
		isConfig := c.path == "" || slices.Contains(l.project.Config, c.path)
		switch {
		case isConfig:
			l.due.reconfigure = true
			l.overrun()
		case l.project.reads(c.path):
			if outcome != Unfinished && len(changes) <= maxPreviews && l.project.Preview != nil && !l.due.reconfigure {
				outcome = l.project.Preview(c.path)
			}
			l.overrun()
		default:
			if l.running != nil {
				l.running.touched = append(l.running.touched, c.path)
			}
			if isScratch(c.path) {
				continue
			}
			if l.project.isPublic(c.path) {
				l.due.publicChanged = true
			} else if isMissing(c.path) && !l.project.readsBelow(c.path) {
				outcome = Shown // most likely an editor's file, which is not worth a hurry
			}
			if !l.matters(c) {
				continue
			}
		}
		l.schedule(c.path, outcome)
	}
}

// matters reports whether a change to something other than an input may alter the build.
// A new file may be what an import meant.
func (l *Loop) matters(c change) bool {
	_, isAwaited := l.due.unfinished[c.path]
	return c.listing || isAwaited || l.project.isPublic(c.path) || l.project.lists(c.path) && (l.failing || l.project.Preview == nil)
}

func (l *Loop) schedule(path string, outcome Outcome) {
	l.due.changedAt = time.Now()
	delete(l.due.unfinished, path)
	if outcome == Unfinished {
		pause := savePause
		if l.project.reads(path) && isEmptyFile(path) {
			pause = emptyPause
		}
		l.due.unfinished[path] = time.Now().Add(pause)
	}
	if outcome == NeedsBuild || l.failing {
		l.due.hurry()
	}
}

// outcomeOf returns the outcome of a change that is not previewed.
func outcomeOf(path string) Outcome {
	if path != "" && isMissing(path) || isEmptyFile(path) {
		return Unfinished
	}
	return NeedsBuild
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

func isEmptyFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// overrun gives up on the running build, which may have read a file before or during its change.
func (l *Loop) overrun() {
	if l.running != nil && l.restarts < maxRestarts {
		l.running.overrun = true
		l.running.cancel()
	}
}

func (l *Loop) start() {
	if l.due.reconfigure || l.project.Broken && l.published {
		l.project.Close()
		l.project = l.load()
		l.watcher.follow(l.project)
	}
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{backlog: l.due, cancel: cancel, done: make(chan struct{})}
	l.running = j
	l.due = backlog{unfinished: map[string]time.Time{}}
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
	l.watcher.track()
	if slices.ContainsFunc(j.touched, l.project.reads) {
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
	l.restarts = 0
	l.published = true
	l.failing = !j.ok
	j.publish(News{PublicChanged: j.publicChanged})
	for _, request := range j.requests {
		close(request)
	}
}
