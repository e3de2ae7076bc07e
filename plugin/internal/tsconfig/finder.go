package tsconfig

import (
	"path/filepath"

	"github.com/esvue/esvue/plugin/internal/memo"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// A Finder remembers the tsconfig.json that governs each folder. The zero value is ready, and safe for concurrent use.
type Finder struct {
	byFolder memo.Map[string, *Config]
}

// Nearest returns the tsconfig.json in a folder or above it. In a monorepo each package has its own.
// It returns nil if there is none, or if the nearest is malformed.
func (f *Finder) Nearest(dir string, read Reader) *Config {
	return f.byFolder.Get(dir, func() *Config {
		if path := filepath.Join(dir, "tsconfig.json"); paths.IsFile(path) {
			config, _ := Load(path, read)
			return config
		}
		if parent := filepath.Dir(dir); parent != dir {
			return f.Nearest(parent, read)
		}
		return nil
	})
}
