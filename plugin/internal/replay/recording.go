package replay

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/plugin/internal/node"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

// A recording is all that a process answered, with what that rests on.
type recording struct {
	Answers map[cache.Key][]byte
	Facts   []files.Fact
	Stamped []string // files of which only the size and the time count
	Stamps  uint64
	Day     string // set if the answers hold for that day only

	OutDir  string
	Written []string // by the process; Facts has them, and Tree does not
	Unseen  bool
	Tree    uint64
}

// findings is what js/trace.js reports.
type findings struct {
	Unrepeatable, Dated, Unseen bool
	Drawn, Written              []string
	Read                        map[files.Rule][]string
}

// The uses of js/spy.js that are no rules of package files.
const (
	wholeFolder files.Rule = "tree"
	stat        files.Rule = "stat"
)

func today() string {
	now := time.Now()
	return now.Format(time.DateOnly) + now.UTC().Format(time.DateOnly)
}

func (p *Process) cacheDir() string { return filepath.Dir(p.options.Store.Dir) }

// open returns the answers of the last recording if it still holds, and otherwise nil.
func (p *Process) open() map[cache.Key][]byte {
	var r recording
	if gob.NewDecoder(bytes.NewReader(p.options.Store.Get(p.key()))).Decode(&r) != nil || r.Day != "" && r.Day != today() {
		return nil
	}
	now := stampTree(p.options.Project, p.cacheDir(), r.OutDir)
	if now == nil || now.sum(r, r.Unseen) != r.Tree || sumStamps(r.Stamped) != r.Stamps || !files.NewSnapshot(files.Project{OutDir: r.OutDir}).Holds(r.Facts) {
		return nil
	}
	return r.Answers
}

// Save ends the recording, and stores it if Node would give the same answers again. Builds write to outDir.
func (p *Process) Save(outDir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil || p.answers == nil {
		return
	}
	r := recording{Answers: p.answers, OutDir: outDir}
	p.answers = nil
	var found findings
	err := p.live.Call(node.Request{Script: traceScript(), Function: "finish"}, &found)
	// An output folder that holds the project would hide every change to it.
	if err != nil || p.failed || paths.IsInside(p.options.Project, outDir) || found.Unrepeatable || p.holdsDrawn(r, found) {
		return
	}
	r.Written = found.Written
	r.Unseen = found.Unseen || p.options.Unseen
	if found.Dated {
		r.Day = today()
	}
	after := stampTree(p.options.Project, p.cacheDir(), outDir)
	if after == nil || after.sum(r, true) != p.before.sum(r, true) {
		return // a file has changed, perhaps after Node had read it
	}
	r.Tree = after.sum(r, r.Unseen)
	r.Facts, r.Stamped = p.factsOf(found, outDir)
	r.Stamps = sumStamps(r.Stamped)
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(r) == nil {
		p.options.Store.Put(p.key(), encoded.Bytes())
	}
}

// holdsDrawn reports whether anything that the process has made holds a time or a random value.
func (p *Process) holdsDrawn(r recording, found findings) bool {
	var removals []string
	for _, spelling := range found.Drawn {
		removals = append(removals, spelling, "")
	}
	remover := strings.NewReplacer(removals...) // which looks for all of them in one pass
	made := slices.AppendSeq(p.produced, maps.Values(r.Answers))
	for _, path := range found.Written {
		if !paths.InPackage(path) {
			content, _ := os.ReadFile(path) // it may be gone, or a folder
			made = append(made, content)
		}
	}
	return slices.ContainsFunc(made, func(content []byte) bool { return len(remover.Replace(string(content))) != len(content) })
}

// factsOf returns the present state of all that the process has read or written.
func (p *Process) factsOf(found findings, outDir string) (facts []files.Fact, stamped []string) {
	// The later snapshot is for the files that Save has compared already, and for those that the process wrote itself.
	sinceStart := p.started.Trace()
	sinceNow := files.NewSnapshot(files.Project{OutDir: outDir}).Trace()
	written := map[string]bool{}
	for _, path := range found.Written {
		written[path] = true
		written[filepath.Dir(path)] = true
	}
	note := func(rule files.Rule, path string) {
		query := files.Query{Rule: rule, Name: path}
		_, isCompared := p.before[path]
		switch {
		case written[path] && paths.InPackage(path): // a tool's cache
		case rule == stat && written[path]: // which has a fact of its own
		case rule == stat || rule == files.Digest && paths.InPackage(path):
			stamped = append(stamped, path)
		case written[path] || isCompared && !paths.IsInside(path, outDir):
			sinceNow.Note(query)
		default:
			sinceStart.Note(query)
		}
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(append(p.dependsOn, found.Read[wholeFolder]...)))) {
		note(files.Digest, root)
		if _, isStamped := p.before[root]; isStamped && p.options.Unseen {
			continue
		}
		walk(root, []string{outDir}, func(path string, entry fs.DirEntry) {
			note(files.Digest, path)
			if entry.IsDir() {
				note(files.Listing, path)
			}
		})
	}
	delete(found.Read, wholeFolder)
	found.Read[files.Digest] = append(found.Read[files.Digest], found.Written...)
	for rule, list := range found.Read {
		for _, path := range list {
			note(rule, path)
		}
	}
	return append(sinceStart.Facts(), sinceNow.Facts()...), stamped
}
