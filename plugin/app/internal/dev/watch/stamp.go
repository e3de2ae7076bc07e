package watch

import (
	"io/fs"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// coarsestTick is the longest that a file system's clock stands still, as FAT's does.
const coarsestTick = 2 * time.Second

// A stamp is the state of a file or folder at some time. It follows links.
type stamp struct {
	info fs.FileInfo // nil if there was nothing
	// recent says that the time of the last change may not move with the next one.
	recent bool
	// content is a digest, taken only of a recent file on a system whose clock is coarse.
	content uint64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{info: info, recent: time.Since(info.ModTime()) < coarsestTick}
	if s.recent && info.ModTime().Nanosecond()%int(10*time.Millisecond) == 0 {
		s.content = digest(path)
	}
	return s
}

func digest(path string) uint64 {
	content, _ := os.ReadFile(path) // what cannot be read counts as empty
	return xxhash.Sum64(content)
}

// sameAs reports whether a later stamp of path shows no change.
func (s stamp) sameAs(later stamp, path string) bool {
	a, b := s.info, later.info
	if a == nil || b == nil {
		return a == b
	}
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b) && (s.content == 0 || s.content == digest(path))
}

// What a name in a folder stands for. For a link it is "->" and the target.
const (
	nothing = ""
	aFile   = "file"
	aFolder = "folder"
)

func kindOf(path string, mode fs.FileMode) string {
	if mode.IsDir() {
		return aFolder
	}
	if mode&fs.ModeSymlink == 0 {
		return aFile
	}
	target, _ := os.Readlink(path) // if it has just gone, the next look will tell
	return "->" + target
}

func kindAt(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return nothing
	}
	return kindOf(path, info.Mode())
}
