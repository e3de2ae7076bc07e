// Package disk reads users' source files.
package disk

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"unsafe"

	"github.com/esvue/esvue/internal/source"
)

// ReadFile reads a user's file, refusing one past the size limit without reading it.
func ReadFile(path string) (*source.File, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or Go sets and clears the flag itself, in four calls
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > source.MaxFileSize {
		return nil, source.Diagnostic{Path: path, Line: 1, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", source.MaxFileSize>>20)}
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(f, content)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // documented results, when an editor has just truncated the file
		return nil, err
	}
	// Nothing else refers to the bytes, so they can become the string without a copy.
	return source.NewFile(path, unsafe.String(unsafe.SliceData(content), n)), nil
}
