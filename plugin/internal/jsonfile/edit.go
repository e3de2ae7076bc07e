package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

var reference = regexp.MustCompile(`\$\{env:(\w+)(?::-([^}]*))?\}`)

// Expand replaces ${env:NAME} and ${env:NAME:-default} in the strings of a file. A string that itself
// holds a quoted string is code, as the values of "define" are, so there a variable is escaped for both.
func Expand(file source.Text, variables map[string]string) source.Text {
	if !strings.Contains(file.Code, "${env:") {
		return file
	}
	tokens, _ := js.Scan(file.Code, 0) // decoding reports a fault
	var edits []source.Edit
	for i, token := range tokens.List {
		text := tokens.Text(i)
		for _, match := range reference.FindAllStringSubmatchIndex(text, -1) {
			value := escape(variables[text[match[2]:match[3]]])
			if strings.HasPrefix(text, `"\"`) {
				value = escape(value)
			}
			fallback := text[max(match[4], 0):max(match[5], 0)]
			edits = append(edits, source.Edit{Start: token.Start + match[0], End: token.Start + match[1], Text: cmp.Or(value, fallback)})
		}
	}
	return file.Edit(edits)
}

func escape(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

// Merge applies a JSON merge patch (RFC 7386) to standard JSON: objects are merged, null removes a key,
// and any other value replaces the old one. An object that the patch does not reach keeps the order of its keys.
func Merge(document, patch json.RawMessage) json.RawMessage {
	var object, changes map[string]json.RawMessage
	if json.Unmarshal(document, &object) != nil || json.Unmarshal(patch, &changes) != nil || object == nil || changes == nil {
		return patch
	}
	for key, change := range changes {
		if string(change) == "null" {
			delete(object, key)
		} else {
			object[key] = Merge(object[key], change)
		}
	}
	merged, _ := json.Marshal(object) // its parts are valid
	return merged
}

// Diff returns the merge patch that turns one compact document into another, or nil if they are the same.
func Diff(from, to json.RawMessage) json.RawMessage {
	if bytes.Equal(from, to) {
		return nil
	}
	var before, after map[string]json.RawMessage
	if json.Unmarshal(from, &before) != nil || json.Unmarshal(to, &after) != nil {
		return to
	}
	patch := map[string]json.RawMessage{}
	for key := range before {
		patch[key] = json.RawMessage("null")
	}
	for key, value := range after {
		patch[key] = Diff(before[key], value)
	}
	maps.DeleteFunc(patch, func(_ string, change json.RawMessage) bool { return change == nil })
	if len(patch) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(patch) // its parts are valid
	return encoded
}
