package jsonfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A Key of an object has a place in the order, and may have a comment above it.
type Key struct{ Name, Comment string }

const lineWidth = 100

// Format lays out an object for people to read: what fits on a line stays on one. Its keys are in the order given,
// and those that are not given come, by name, before the last two.
func Format(object json.RawMessage, order []Key) string {
	var values map[string]json.RawMessage
	_ = json.Unmarshal(object, &values) // the caller made it
	var others []Key
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.ContainsFunc(order, func(key Key) bool { return key.Name == name }) {
			others = append(others, Key{Name: name})
		}
	}
	var members []string
	for _, key := range slices.Insert(slices.Clone(order), max(len(order)-2, 0), others...) {
		value, ok := values[key.Name]
		if !ok {
			continue
		}
		tokens, _ := js.Scan(string(value), 0)
		member := layOut(tokens, js.Range{To: len(tokens.List)}, `  "`+key.Name+`": `, "  ")
		if key.Comment != "" {
			member = "  // " + key.Comment + "\n" + member
		}
		members = append(members, member)
	}
	return "{\n" + strings.Join(members, ",\n") + "\n}\n"
}

// layOut returns a value, or a key and its value, after the start of its first line.
func layOut(tokens *js.Tokens, r js.Range, start, indent string) string {
	line := start + oneLine(tokens, r)
	open := tokens.List[r.To-1].Match
	if len(line) <= lineWidth || open == r.To-1 {
		return line
	}
	var items []string
	for item := range tokens.Items(open) {
		items = append(items, layOut(tokens, item, indent+"  ", indent+"  "))
	}
	return start + oneLine(tokens, js.Range{From: r.From, To: open}) + tokens.Text(open) + "\n" + strings.Join(items, ",\n") + "\n" + indent + tokens.Text(r.To-1)
}

func oneLine(tokens *js.Tokens, r js.Range) string {
	var line strings.Builder
	for i := r.From; i < r.To; i++ {
		token := tokens.Text(i)
		var text string
		if token[0] == '"' && json.Unmarshal([]byte(token), &text) == nil {
			token = source.Quote(text)
		}
		line.WriteString(token)
		if token == ":" || token == "," {
			line.WriteByte(' ')
		}
	}
	return line.String()
}
