package output

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A record says which files builds wrote, and with what content. It is served along with the rest,
// so it holds only a digest of each name: some files are private for as long as nobody knows theirs.
type record map[string]bool // "digest of the name:hash of the content"

func nameDigest(name string) string {
	digest := sha256.Sum256([]byte(name))
	return hex.EncodeToString(digest[:8])
}

func (r record) has(name, hash string) bool { return r[nameDigest(name)+":"+hash] }

func (r record) list() []string { return slices.Sorted(maps.Keys(r)) }

func recordOf(files []placed) record {
	r := record{}
	for _, file := range files {
		r[nameDigest(file.path)+":"+file.hash] = true
	}
	return r
}

// readRecord returns what the last build wrote, and what those killed since may have.
func (w *writer) readRecord() record {
	r := record{}
	journal, err := os.ReadFile(filepath.Join(w.staging, journalName))
	w.keepJournal = err == nil
	for item := range strings.FieldsSeq(string(journal)) {
		r[item] = true
	}
	var manifest struct {
		Written []string
		Files   map[string]string // version 1 has the names themselves
	}
	content, err := os.ReadFile(w.absolute(w.Manifest))
	if err != nil || json.Unmarshal(content, &manifest) != nil {
		return r // with no sure record, nothing counts as ours
	}
	for _, item := range manifest.Written {
		r[item] = true
	}
	for name, hash := range manifest.Files {
		r[nameDigest(name)+":"+hash] = true
	}
	return r
}

func (w *writer) writeJournal() error {
	if w.Manifest == "" {
		return nil
	}
	all := recordOf(w.placed)
	maps.Copy(all, w.previous)
	journal := filepath.Join(w.staging, journalName)
	if err := os.WriteFile(journal+".next", []byte(strings.Join(all.list(), "\n")), 0o666); err != nil {
		return err
	}
	w.keepJournal = true
	return os.Rename(journal+".next", journal)
}

// list returns the files under a folder of the output. It follows no link.
func (w *writer) list(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(w.Dir), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == dir:
			return err
		case err != nil || name == stagingName: // what cannot be read is not ours
			return fs.SkipDir
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// findStale returns, sorted, the files that an earlier build wrote and this one does not.
// One that has changed since is no longer ours.
func (w *writer) findStale(current map[string]bool) (stale []string, err error) {
	known := map[string]bool{}
	for item := range w.previous {
		digest, _, _ := strings.Cut(item, ":")
		known[digest] = true
	}
	// On some file systems, a name in another case is the same file.
	folded := map[string]string{}
	for _, file := range w.placed {
		folded[strings.ToLower(file.path)] = file.path
		delete(known, nameDigest(file.path))
	}
	if len(known) == 0 || w.Manifest == "" {
		return nil, nil
	}
	names, err := w.list(".")
	for _, name := range names {
		if twin, ok := folded[strings.ToLower(name)]; current[name] || ok && w.sameFile(twin, name) || !known[nameDigest(name)] {
			continue
		}
		if hash, err := hashFile(context.Background(), w.absolute(name)); err == nil && w.previous.has(name, hash) {
			stale = append(stale, name)
		}
	}
	slices.Sort(stale)
	return stale, err
}

func (w *writer) sameFile(a, b string) bool {
	first, err1 := os.Stat(w.absolute(a))
	second, err2 := os.Stat(w.absolute(b))
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}
