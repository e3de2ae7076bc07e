package emit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Failure returns the result of a load that ended in err.
func (e *Emitter) Failure(err error) api.OnLoadResult {
	return api.OnLoadResult{Errors: messages.From(e.Root, err)}
}

// relocate moves messages about emitted code to the code's origin, and drops the repeats
// that arise when several modules come from one place. It also drops the warnings about
// JavaScript that we generated, which the user can do nothing about.
func (e *Emitter) relocate(list []api.Message, areWarnings bool) []api.Message {
	type identity struct {
		text string
		at   api.Location
	}
	seen := map[identity]bool{}
	indexed := map[string]*source.File{}
	kept := list[:0]
	for _, message := range list {
		moved, isGenerated := e.origin(message.Location, indexed)
		if areWarnings && isGenerated {
			continue
		}
		message.Location = moved
		// esbuild names the import that led to a failed module, which for a part of a component is our own.
		message.Notes = slices.DeleteFunc(message.Notes, func(note api.Note) bool {
			return note.Location != nil && strings.HasPrefix(note.Location.LineText[min(note.Location.Column, len(note.Location.LineText)):], `"`+component.SelfPrefix)
		})
		for i := range message.Notes {
			message.Notes[i].Location, _ = e.origin(message.Notes[i].Location, indexed)
		}
		id := identity{text: message.Text}
		if message.Location != nil {
			id.at = *message.Location
			id.at.LineText = "" // it can be long
		}
		if !seen[id] {
			seen[id] = true
			kept = append(kept, message)
		}
	}
	return kept
}

// origin returns where a place in emitted code came from, and whether it is in generated JavaScript.
func (e *Emitter) origin(at *api.Location, indexed map[string]*source.File) (moved *api.Location, isGenerated bool) {
	if at == nil {
		return nil, false
	}
	path := paths.Absolute(e.Root, filepath.FromSlash(at.File))
	found, ok := e.emitted.Load(path)
	if !ok {
		return at, false
	}
	m := found.(module)
	if indexed[path] == nil {
		indexed[path] = &source.File{Content: source.WithScriptLines(m.code.Code)}
	}
	// A message of our own names the same path but quotes the user's line.
	if !agreeAround(indexed[path].Line(at.Line), at.LineText, at.Column) {
		return at, false
	}
	start := indexed[path].Offset(at.Line, at.Column)
	isGenerated = !m.isCSS && !m.code.IsWritten(start)
	moved = messages.Location(e.Root, m.code.Errorf(start, start+at.Length, ""))
	if moved == nil {
		return at, isGenerated
	}
	moved.Suggestion = at.Suggestion
	return moved, isGenerated
}

// agreeAround compares two lines near a column only, as a long line can have many messages.
// The quoted one may have had its start blanked, as the imports of an app's stylesheet are.
func agreeAround(emitted, quoted string, column int) bool {
	const reach = 1000
	start, end := min(max(column-reach, 0), len(emitted)), min(column+reach, len(emitted))
	if len(emitted) != len(quoted) {
		return false
	}
	return strings.HasSuffix(emitted[start:end], strings.TrimLeft(quoted[start:end], " "))
}
