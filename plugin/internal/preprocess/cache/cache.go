// Package cache stores values on disk, one file for each. Any number of processes can share
// a folder. It reports no errors: a value that cannot be written or read back whole is a miss.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A Key names a value.
type Key [sha256.Size]byte

// NewKey returns the key for a list of strings.
func NewKey(parts ...string) Key {
	var data []byte
	for _, part := range parts {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	return sha256.Sum256(data)
}

// A Store is a folder of values, each of which only the version of esvue that wrote it can find.
// A nil Store keeps nothing.
type Store struct {
	Dir   string
	Limit int64 // the size in bytes that trimming restores
}

const (
	suffix       = ".esvue" // only such files are ever removed, since the user may choose Dir
	checksumSize = 8
	blockSize    = 4096 // the least that a file takes on disk
)

func (s *Store) path(key Key) string {
	key = NewKey(ownVersion(), string(key[:]))
	return filepath.Join(s.Dir, hex.EncodeToString(key[:16])+suffix)
}

// Get returns the value for key, or nil.
func (s *Store) Get(key Key) []byte {
	if s == nil || ownVersion() == "" {
		return nil
	}
	path := s.path(key)
	info, err := os.Stat(path)
	if err != nil || info.Size() > s.Limit {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil || len(data) < checksumSize || binary.BigEndian.Uint64(data) != checksum(key, data[checksumSize:]) {
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > time.Hour {
		_ = os.Chtimes(path, now, now) // marks it as in use, for trim
	}
	return data[checksumSize:]
}

// Put stores a value. It writes in place, which is faster than a rename and as safe:
// a file that is read half-written, or that two writers have mixed, fails its checksum.
func (s *Store) Put(key Key, value []byte) {
	if s == nil {
		return
	}
	sum := checksum(key, value)
	data := append(binary.BigEndian.AppendUint64(nil, sum), value...)
	if err := os.WriteFile(s.path(key), data, 0o600); err != nil {
		_ = os.MkdirAll(s.Dir, 0o700)
		_ = os.WriteFile(s.path(key), data, 0o600)
	}
	// The checksum serves as a dice roll: on average there is one trim for each eighth of the
	// limit written, with no counter for processes to share.
	if sum%uint64(max(s.Limit/8, 1)) < uint64(len(value)+blockSize) {
		s.trim()
	}
}

func checksum(key Key, value []byte) uint64 {
	return xxhash.Sum64(value) ^ binary.BigEndian.Uint64(key[:])
}

// trim removes the values that were used longest ago, until the rest fit the limit.
func (s *Store) trim() {
	entries, _ := os.ReadDir(s.Dir)
	var values []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), suffix) && info.Mode().IsRegular() {
			values = append(values, info)
		}
	}
	slices.SortFunc(values, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, info := range values {
		size += max(info.Size(), blockSize)
		if size > s.Limit {
			_ = os.Remove(filepath.Join(s.Dir, info.Name()))
		}
	}
}

// ownVersion tells this build of esvue from others, whose values may differ.
// It is the module's version, or where that does not pin the code, the executable's size and time. It is "" if unknown.
var ownVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/esvue/esvue" && module.Replace == nil &&
				strings.HasPrefix(module.Version, "v") && !strings.HasSuffix(module.Version, "+dirty") {
				return module.Version
			}
		}
	}
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})
