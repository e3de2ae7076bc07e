package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"
)

func TestDamageIsAMiss(t *testing.T) {
	s := Store{Dir: filepath.Join(t.TempDir(), "new"), Limit: 1 << 30}
	key, other := NewKey("a", "b"), NewKey("ab", "")
	s.Put(key, []byte("value"))
	if got := s.Get(key); string(got) != "value" || s.Get(other) != nil {
		t.Fatalf("got %q, and %q for another key", got, s.Get(other))
	}
	whole, err := os.ReadFile(s.path(key))
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"empty": nil, "cut short": whole[:len(whole)-1], "changed": bytes.ToUpper(whole), "under another key": whole} {
		target := key
		if name == "under another key" {
			target = other
		}
		if err := os.WriteFile(s.path(target), data, 0o600); err != nil || s.Get(target) != nil {
			t.Errorf("%s: got %q, %v", name, s.Get(target), err)
		}
	}
}

func TestSizeIsBounded(t *testing.T) {
	s := Store{Dir: t.TempDir(), Limit: 64 * blockSize}
	foreign := filepath.Join(s.Dir, "notes.txt")
	if err := os.WriteFile(foreign, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	old, used := time.Now().Add(-48*time.Hour), NewKey("used")
	s.Put(used, []byte("kept"))
	for i := range 600 {
		key := NewKey(strconv.Itoa(i))
		s.Put(key, []byte("value"))
		if i == 0 {
			_ = os.Chtimes(s.path(used), old.Add(-time.Hour), old.Add(-time.Hour))
			s.Get(used)
		}
		_ = os.Chtimes(s.path(key), old, old)
	}
	entries, _ := os.ReadDir(s.Dir)
	if _, err := os.Stat(foreign); len(entries) > 2*64 || err != nil || s.Get(used) == nil {
		t.Errorf("%d files are left; a foreign file: %v; the value in use: %q", len(entries), err, s.Get(used))
	}
}

func TestReadersSeeWholeValues(t *testing.T) {
	s, key := Store{Dir: t.TempDir(), Limit: 1 << 30}, NewKey()
	var all sync.WaitGroup
	for writer := range byte(8) {
		all.Go(func() {
			for range 20 {
				s.Put(key, bytes.Repeat([]byte{writer}, 50_000))
				if got := s.Get(key); got != nil && bytes.Count(got, got[:1]) != 50_000 {
					t.Error("read a mixed value")
				}
			}
		})
	}
	all.Wait()
	if entries, _ := os.ReadDir(s.Dir); len(entries) != 1 {
		t.Errorf("%d files are left", len(entries))
	}
}
