package watch

import "time"

// How long the files must rest before a build starts.
const (
	burstPause = 15 * time.Millisecond  // when someone waits for it
	savePause  = 400 * time.Millisecond // when a file looks half saved
	emptyPause = 2 * time.Second        // when an input is empty, which is hardly ever meant
	maxPause   = 2 * time.Second        // from the first change that someone waits for, should they never rest
)

// idlePause is how long they must rest when the pages already show the changes. An edit that meets
// a build has to share the processor with it, so the longer that builds take, the rarer they are.
func idlePause(lastBuild time.Duration) time.Duration {
	return min(max(4*lastBuild, time.Second), 5*time.Second)
}

// A backlog is what has happened since a build started.
type backlog struct {
	changedAt     time.Time            // of the last change; zero if there is none
	urgentSince   time.Time            // zero unless a page or a request waits for the build
	unfinished    map[string]time.Time // until when to wait for the rest of each file
	reconfigure   bool
	publicChanged bool
	requests      []chan struct{} // to close once the build has been published
}

func (b *backlog) isEmpty() bool  { return b.changedAt.IsZero() }
func (b *backlog) isUrgent() bool { return !b.urgentSince.IsZero() }

// add notes a change. If the file is unfinished, the build waits up to pause for the rest.
func (b *backlog) add(path string, outcome Outcome, pause time.Duration) {
	b.changedAt = time.Now()
	delete(b.unfinished, path)
	switch outcome {
	case Unfinished:
		b.unfinished[path] = time.Now().Add(pause)
	case NeedsBuild:
		b.hurry()
	}
}

func (b *backlog) hurry() {
	if b.isEmpty() {
		b.changedAt = time.Now()
	}
	if !b.isUrgent() {
		b.urgentSince = time.Now()
	}
}

// startTime returns when the build should start if nothing else changes.
func (b *backlog) startTime(lastBuild time.Duration) time.Time {
	if b.isUrgent() && b.changedAt.Sub(b.urgentSince) > maxPause {
		return b.changedAt
	}
	if !b.isUrgent() && len(b.unfinished) == 0 {
		return b.changedAt.Add(idlePause(lastBuild))
	}
	start := b.changedAt.Add(burstPause)
	for _, until := range b.unfinished {
		if until.After(start) {
			start = until
		}
	}
	return start
}
