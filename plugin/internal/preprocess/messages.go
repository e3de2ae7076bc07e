package preprocess

import (
	"cmp"
	"fmt"
	"path/filepath"
	"unicode/utf16"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// failure returns the error for a cause that is not in the input, such as a tool that crashed.
// Every input that meets the same cause gets the same diagnostic, so it can be shown once.
func (j *job) failure(cause error) source.Diagnostic {
	return j.failures.Get(cause.Error(), func() source.Diagnostic { return j.in.Text.Errorf(0, 0, "%v", cause) })
}

// missing returns the error for a tool that is not installed.
func (j *job) missing(name, install string) error {
	j.out.WatchFiles = append(j.out.WatchFiles, filepath.Join(j.config.Root, "package.json"))
	return j.failure(fmt.Errorf("%s is not installed. Install it with: npm install -D %s", name, install))
}

func (j *job) diagnostic(m tool.Message) source.Diagnostic {
	text, err := j.text(m.Path)
	if err != nil {
		return j.in.Text.Errorf(0, 0, "%s: %s", m.Path, m.Text)
	}
	j.placedInInput = j.placedInInput || m.Path == "" && m.Line > 0
	at := offsetOf(text.Code, m.Position)
	if d := text.Errorf(at, at, "%s", m.Text); d.Line > 0 {
		return d
	}
	return source.Diagnostic{Path: cmp.Or(m.Path, j.in.Path), Line: 1, Message: m.Text}
}

// context returns what an error's place does not tell.
func (j *job) context(m tool.Message) string {
	switch {
	case m.Line == 0:
		return ""
	case m.Path != "":
		return "Reached from " + j.relative(j.in.Path) + "."
	case offsetOf(j.entry.Code, m.Position) < j.preamble:
		return "The cause is in the code that the options put before this stylesheet, such as additionalData."
	}
	return ""
}

func (j *job) relative(path string) string { return paths.Relative(j.config.Root, path) }

func offsetOf(code string, p tool.Position) int {
	start, left := (&source.File{Content: code}).Offset(p.Line, 0), p.Column
	for i, r := range code[start:] {
		if left <= 0 {
			return start + i
		}
		left -= utf16.RuneLen(r)
	}
	return len(code)
}
