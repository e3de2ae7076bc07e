// Package messages turns our diagnostics into esbuild's messages.
package messages

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// From turns an error, which may be a list of diagnostics, into esbuild messages
// with paths relative to root.
func From(root string, err error) []api.Message {
	var list source.Diagnostics
	list.Add(err)
	var messages []api.Message
	for _, d := range list {
		message := api.Message{Text: d.Message, Location: Location(root, d)}
		if d.Hint != "" {
			message.Notes = []api.Note{{Text: d.Hint}}
		}
		messages = append(messages, message)
	}
	return messages
}

// Location returns the place of a diagnostic, or nil if it has none.
func Location(root string, d source.Diagnostic) *api.Location {
	if d.Path == "" {
		return nil
	}
	return &api.Location{
		File: paths.Relative(root, d.Path), Namespace: "file",
		Line: max(d.Line, 1), Column: d.Column, LineText: d.LineText,
		Length: max(min(d.End-d.Start, len(d.LineText)-d.Column), 0),
	}
}
