package files

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/plugin/internal/paths"
)

// The rules for what a tool has read by itself. js/reads.js uses these values too.
const (
	Digest  Rule = "digest"  // what a file holds, which is not kept
	Listing Rule = "listing" // the names in a folder
	exists  Rule = "kind"    // whether there is a file, a folder or nothing
	day     Rule = "day"     // today's date, on which a browserslist such as "last 2 years" depends
	env     Rule = "env"     // a variable's value, or for "" the names of all
)

func digestOf(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 36) }

func (s *Snapshot) variable(name string) *answer {
	if name == "" {
		return &answer{digest: digestOf(strings.Join(slices.Sorted(maps.Keys(s.project.Env)), "\x00"))}
	}
	if value, ok := s.project.Env[name]; ok {
		return &answer{digest: digestOf(value)}
	}
	return &answer{}
}

func (s *Snapshot) listing(dir string) *answer {
	entries, _ := os.ReadDir(dir) // to a tool too, a folder that cannot be read is empty
	var names strings.Builder
	for _, entry := range entries {
		if filepath.Join(dir, entry.Name()) != s.project.OutDir {
			names.WriteString(entry.Name() + "/" + entry.Type().String())
		}
	}
	info, err := os.Stat(dir)
	return &answer{digest: digestOf(names.String()), dirs: []string{dir}, unsettled: err == nil && s.changedMeanwhile(info)}
}

// changedMeanwhile reports whether a file was written during the build, perhaps after a tool had read it.
func (s *Snapshot) changedMeanwhile(info os.FileInfo) bool {
	return info.ModTime().After(s.started) && info.ModTime().Before(time.Now())
}

// knownDigests spares each rebuild from reading the hundreds of scripts that PostCSS plugins are made of.
var knownDigests sync.Map // path → knownDigest

type knownDigest struct {
	info   os.FileInfo
	digest string
}

func (s *Snapshot) fileDigest(path string) *answer {
	info, err := os.Stat(path)
	if err != nil {
		return &answer{}
	}
	if !info.Mode().IsRegular() {
		return &answer{digest: info.Mode().Type().String()}
	}
	found, _ := knownDigests.Load(path)
	known, ok := found.(knownDigest)
	if ok && os.SameFile(known.info, info) && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
		return &answer{digest: known.digest}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return &answer{}
	}
	digest := strconv.FormatUint(xxhash.Sum64(data), 36)
	// A project's file may be copied in with its old time, and one that was written just now may be written again within it.
	if paths.InPackage(path) && time.Since(info.ModTime()) > 3*time.Second {
		knownDigests.Store(path, knownDigest{info, digest})
	}
	return &answer{digest: digest, unsettled: s.changedMeanwhile(info)}
}
