package callback

import (
	"fmt"
	"runtime/debug"
)

// Guard wraps an esbuild callback so that a panic in it becomes a build error.
// Unguarded, it would end the host program.
func Guard[Args, Result any](callback func(Args) (Result, error)) func(Args) (Result, error) {
	return func(args Args) (result Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic in the esvue plugin: %v\n%s", cause, debug.Stack())
			}
		}()
		return callback(args)
	}
}
