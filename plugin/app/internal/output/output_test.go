package output_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/esvue/esvue/plugin/app/internal/output"
)

type tree = map[string]string

func folder(dir string, files tree, encodings ...string) output.Folder {
	f := output.Folder{Dir: dir, Encodings: encodings, Manifest: "manifest", Describe: func(record []string) ([]byte, error) {
		return json.Marshal(map[string]any{"written": record})
	}}
	for name, content := range files {
		f.Files = append(f.Files, output.File{Path: name, Contents: []byte(content)})
	}
	return f
}

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t failer, dir string, files tree) {
	t.Helper()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
}

// read returns the files in a folder without its manifest, and each empty folder as "name/".
func read(t failer, dir string) tree {
	t.Helper()
	files := tree{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "manifest" || name == "." {
			return err
		}
		if inside, _ := os.ReadDir(filepath.Join(dir, name)); entry.IsDir() && len(inside) == 0 {
			files[name+"/"] = ""
		} else if !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return nil
	}))
	return files
}

func expect(t failer, dir string, want tree) {
	t.Helper()
	if diff := cmp.Diff(want, read(t, dir)); diff != "" {
		t.Fatal(diff)
	}
}

// Among these, files become folders and folders become files.
func TestAnyBuildAfterAnyOtherEqualsAFreshOne(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		put(r, dir, tree{"theirs": "kept"})
		for range 4 {
			files := rapid.MapOfN(rapid.StringMatching(`[ab](/[ab]){0,2}`), rapid.StringMatching(`[xy]`), 0, 5).Draw(r, "files")
			for name := range files {
				for above := filepath.Dir(name); above != "."; above = filepath.Dir(above) {
					delete(files, filepath.ToSlash(above))
				}
			}
			must(r, folder(dir, files).Write(t.Context()))
			files["theirs"] = "kept"
			expect(r, dir, files)
		}
	})
}

func TestWhatIsNotOursStays(t *testing.T) {
	dir := t.TempDir()
	must(t, folder(dir, tree{"edited": "ours", "docs/a": "ours"}).Write(t.Context()))
	put(t, dir, tree{"edited": "theirs", "docs/b": "theirs"})
	before := read(t, dir)
	if err := folder(dir, tree{"docs": "a file", "new": ""}).Write(t.Context()); err == nil || !strings.Contains(err.Error(), "docs/b") {
		t.Errorf("got %v", err)
	}
	expect(t, dir, before)
	must(t, folder(dir, nil).Write(t.Context()))
	expect(t, dir, tree{"edited": "theirs", "docs/b": "theirs"})
}

func TestFolderOfVersion1IsCleaned(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "dist")
	hash := output.Hash([]byte("old"))
	put(t, dir, tree{
		"assets/old.js": "old", "assets/old.js.br": "", "theirs": "old", "../outside": "old",
		"manifest": `{"scripts": [], "files": {"assets/old.js": "` + hash + `", "../outside": "` + hash + `"}}`,
	})
	must(t, folder(dir, tree{"secret-name": "new"}).Write(t.Context()))
	files := read(t, filepath.Dir(dir))
	if strings.Contains(files["dist/manifest"], "secret") || files["outside"] != "old" {
		t.Error(files)
	}
	expect(t, dir, tree{"theirs": "old", "secret-name": "new"})
}

func TestFailureAndCancellationLeaveNothing(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "a", "dist")
	broken := folder(dir, tree{"page": "new"})
	broken.Files = append(broken.Files, output.File{Path: "gone", From: filepath.Join(parent, "gone")})
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := folder(dir, tree{"page": "new"})
	interrupted.Describe = func([]string) ([]byte, error) { cancel(); return nil, nil }
	for _, want := range []tree{{}, {"a/dist/page": "old"}} {
		if err := broken.Write(t.Context()); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
		if err := interrupted.Write(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		got := read(t, parent)
		delete(got, "a/dist/manifest")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		must(t, folder(dir, tree{"page": "old"}).Write(t.Context()))
	}
}

func TestFilesOfAKilledBuildAreRemoved(t *testing.T) {
	dir := t.TempDir()
	killed := folder(dir, tree{"moved": "half way"})
	var journal string
	killed.Describe = func(record []string) ([]byte, error) {
		journal = strings.Join(record, "\n")
		return nil, nil // the manifest never learns of it
	}
	must(t, killed.Write(t.Context()))
	put(t, dir, tree{".esvue-staging/journal": journal, ".esvue-staging/7": "waiting"})
	must(t, folder(dir, tree{"next": ""}).Write(t.Context()))
	expect(t, dir, tree{"next": ""})
}

func TestBuildsAtOnceLeaveOneWholeResult(t *testing.T) {
	dir := t.TempDir()
	results := map[string]tree{}
	for i := range 6 {
		files := tree{"page": fmt.Sprint(i)}
		for n := range 30 {
			files[fmt.Sprintf("assets/%d-%d", i, n)], files[fmt.Sprint(n)] = "", fmt.Sprint(i)
		}
		results[files["page"]] = files
	}
	var builds sync.WaitGroup
	for _, files := range results {
		builds.Go(func() {
			if err := folder(dir, files).Write(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	builds.Wait()
	expect(t, dir, results[read(t, dir)["page"]])
}

func TestCompressedCopiesFollowTheirFile(t *testing.T) {
	dir := t.TempDir()
	for _, content := range []string{"one", "one", "two"} {
		must(t, folder(dir, tree{"a.js": content, "b.png": ""}, "gzip", "br").Write(t.Context()))
		files := read(t, dir)
		unzipped, err := gzip.NewReader(strings.NewReader(files["a.js.gz"]))
		must(t, err)
		for _, reader := range []io.Reader{unzipped, brotli.NewReader(strings.NewReader(files["a.js.br"]))} {
			if got, _ := io.ReadAll(reader); !bytes.Equal(got, []byte(content)) || len(files) != 4 {
				t.Errorf("a copy of %q holds %q, among %d files", content, got, len(files))
			}
		}
	}
	must(t, folder(dir, tree{"a.js": "two", "b.css": "one", "c.css": "one"}).Write(t.Context()))
	put(t, dir, tree{"b.css.zst": "theirs", "c.css.gz": "theirs"})
	must(t, folder(dir, tree{"a.js": "two", "b.css": "two", "c.css": "one"}).Write(t.Context()))
	expect(t, dir, tree{"a.js": "two", "b.css": "two", "c.css": "one", "c.css.gz": "theirs"})
}

func TestLargeFilesAreStreamed(t *testing.T) {
	const size = 64 << 20
	from := filepath.Join(t.TempDir(), "video")
	must(t, os.WriteFile(from, nil, 0o666))
	must(t, os.Truncate(from, size))
	f := folder(t.TempDir(), nil)
	f.Files = []output.File{{Path: "video", From: from}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(t, errors.Join(f.Write(t.Context()), f.Write(t.Context())))
	runtime.ReadMemStats(&after)
	if info, err := os.Stat(filepath.Join(f.Dir, "video")); err != nil || info.Size() != size || after.TotalAlloc-before.TotalAlloc > size/8 {
		t.Errorf("%v after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
}
