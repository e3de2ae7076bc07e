package output

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/cespare/xxhash/v2"
)

// An encoding is a way to compress a file.
type encoding struct {
	extension   string
	compressors *sync.Pool // to make one takes longer than to compress a small file
}

type compressor interface {
	io.WriteCloser
	Reset(to io.Writer)
}

var encodings = map[string]encoding{
	"gzip": {".gz", &sync.Pool{New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestCompression) // the level is valid
		return w
	}}},
	// The two levels above this one take many times as long as all the rest of a build.
	"br": {".br", &sync.Pool{New: func() any { return brotli.NewWriterLevel(nil, 9) }}},
}

// Encodings lists the names that Folder.Encodings may hold.
func Encodings() []string { return slices.Sorted(maps.Keys(encodings)) }

// copyExtensions are those of the compressed copies that servers look for, whoever made them.
var copyExtensions = []string{".gz", ".br", ".zst"}

// compressible holds the extensions of the files that are not compressed already.
var compressible = strings.Fields(".js .mjs .cjs .css .html .htm .json .map .svg .txt .md .csv .xml .webmanifest .wasm .ico .ttf .otf .eot")

func withoutEncoding(name string) string {
	if extension := path.Ext(name); slices.Contains(copyExtensions, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// removeCopies removes the compressed copies of a file that is replaced or removed. A server would prefer them.
func (w *writer) removeCopies(name string, current map[string]bool) (err error) {
	for _, extension := range copyExtensions {
		if !w.isNew && !current[name+extension] {
			err = errors.Join(err, removeFile(w.absolute(name+extension)))
		}
	}
	return err
}

// stageWithCopies stages a file and its compressed copies, except for those that the build brings itself.
func (w *writer) stageWithCopies(ctx context.Context, file File, to string, given map[string]bool) ([]placed, error) {
	original, err := w.stage(ctx, file, to)
	all := []placed{original}
	if err != nil || !slices.Contains(compressible, strings.ToLower(path.Ext(file.Path))) || !filepath.IsLocal(file.Path) {
		return all, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(w.Encodings))) {
		e := encodings[name]
		compressed := placed{path: file.Path + e.extension}
		if given[compressed.path] {
			continue
		}
		if original.staged == "" && !w.keepJournal && w.previous.has(original.path, original.hash) {
			compressed.hash, _ = hashFile(ctx, w.absolute(compressed.path)) // if it is missing, it is made
		}
		if !w.previous.has(compressed.path, compressed.hash) {
			compressed.staged = to + e.extension
			compressed.hash, err = create(ctx, compressed.staged, file, e.compressors)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, compressed)
	}
	return all, nil
}

// stage writes a file to the staging folder, unless the output folder has it already.
func (w *writer) stage(ctx context.Context, file File, to string) (result placed, err error) {
	result.path = file.Path
	if !w.isNew {
		result.hash = w.hashIfPresent(ctx, file)
	}
	if result.hash == "" {
		result.staged = to
		result.hash, err = create(ctx, to, file, nil)
	}
	return result, err
}

// hashIfPresent returns a file's hash if the folder holds the same content under its name, and else "".
func (w *writer) hashIfPresent(ctx context.Context, file File) string {
	size := int64(len(file.Contents))
	if info, err := os.Stat(file.From); file.From != "" && err == nil {
		size = info.Size()
	}
	if info, err := os.Lstat(w.absolute(file.Path)); err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return ""
	}
	old, oldErr := sum(ctx, File{From: w.absolute(file.Path)})
	next, err := sum(ctx, file)
	if oldErr != nil || err != nil || old != next {
		return ""
	}
	return formatHash(next)
}

func hashFile(ctx context.Context, name string) (string, error) {
	value, err := sum(ctx, File{From: name})
	return formatHash(value), err
}

func sum(ctx context.Context, file File) (uint64, error) {
	digest := xxhash.New()
	err := file.writeTo(ctx, digest)
	return digest.Sum64(), err
}

// create writes a file, perhaps compressed, and returns the hash of what it wrote.
func create(ctx context.Context, name string, file File, compressors *sync.Pool) (string, error) {
	mode := os.FileMode(0o666)
	if compressors == nil && bytes.HasPrefix(file.Contents, []byte("#!")) {
		mode = 0o777
	}
	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return "", err
	}
	digest := xxhash.New()
	both := io.MultiWriter(out, digest)
	if compressors == nil {
		err = file.writeTo(ctx, both)
	} else {
		c := compressors.Get().(compressor)
		defer compressors.Put(c)
		c.Reset(both)
		err = errors.Join(file.writeTo(ctx, c), c.Close())
	}
	return formatHash(digest.Sum64()), errors.Join(err, out.Close())
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// writeTo streams the file's content, so a large one takes no memory.
func (f File) writeTo(ctx context.Context, to io.Writer) error {
	if f.From == "" {
		_, err := to.Write(f.Contents)
		return errors.Join(err, ctx.Err())
	}
	in, err := os.Open(f.From)
	if err != nil {
		return err
	}
	defer in.Close()
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(to, cancelable{ctx, in}, buffer[:])
	return err
}

type cancelable struct {
	ctx    context.Context
	reader io.Reader
}

func (c cancelable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.reader.Read(p)
}

// move renames a file. A folder inside the output may be on another disk, where it takes a copy.
func move(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	beside := filepath.Join(filepath.Dir(to), stagingName+"-copy")
	_, err := create(context.Background(), beside, File{From: from}, nil)
	if err == nil {
		err = os.Rename(beside, to)
	}
	return errors.Join(err, removeFile(beside))
}
