package watch

import (
	"errors"
	"runtime"
	"syscall"

	"github.com/esvue/esvue/internal/source"
)

// explain says why the system would not watch a folder. Its own words mislead: at its limit
// of watches, Linux says "no space left on device".
func explain(fault error) error {
	cause, cure := fault.Error(), ""
	switch {
	case errors.Is(fault, syscall.ENOSPC):
		cause = "its limit of watched folders has been reached"
		cure = "Close other programs that watch files, or raise the limit: sudo sysctl fs.inotify.max_user_watches=524288"
	case errors.Is(fault, syscall.EMFILE) && runtime.GOOS == "linux":
		cause = "its limit of watching programs, or that of open files, has been reached"
		cure = "Close other programs that watch files, or raise the limit: sudo sysctl fs.inotify.max_user_instances=1024"
	case errors.Is(fault, syscall.EMFILE):
		cause = "each watched file counts as open, and the limit of open files has been reached"
		cure = "Raise the limit with ulimit -n."
	}
	return source.Diagnostic{Message: "edits may take a second to be noticed, since the system will not watch all folders: " + cause, Hint: cure}
}
