package jsonfile

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/source"
)

type sample struct {
	Name  string            `json:"name"`
	Size  int               `json:"size"`
	Items []sample          `json:"items"`
	Table map[string]sample `json:"table"`
}

func TestCommentsAndCommas(t *testing.T) {
	var got sample
	err := DecodeStrict(source.NewFile("a.json", "\uFEFF{ // note\r\n\"$schema\": {}, \"name\": \"a//b\", /* , */ \"items\": [{\"size\": -1},],}").Text(), &got)
	if diff := cmp.Diff(sample{Name: "a//b", Items: []sample{{Size: -1}}}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"label\": 1}":                `a.json:2:2: unknown key "label"`,
		`{"Name": "a"}`:                     `a.json:1:1: unknown key "Name"`,
		`{"table": {"a": {"x": 1}}}`:        `a.json:1:17: unknown key "x"`,
		`{"items": [{}, {"size": "big"}]}`:  `a.json:1:24: expected a number but found a JSON string`,
		`{"name": "a", "name": "b"}`:        `a.json:1:14: duplicate key "name"`,
		"{\"name\": \"a\"\n\"size\": 1}":    `a.json:2:0: invalid JSON: invalid character '"' after object key:value pair`,
		`[]`:                                `a.json:1:0: expected an object but found a JSON array`,
		"{\x00\"\x00n\x00\"\x00:\x001\x00}": `a.json:1:1: the file holds a NUL byte; save it as UTF-8`,
	} {
		if err := DecodeStrict(source.NewFile("a.json", text).Text(), new(sample)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzDecodeStrict(f *testing.F) {
	f.Add(`{"name": "a", "items": [{"size": -1e2}], "table": {"b": null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var got, want sample
		if DecodeStrict((&source.File{Content: text}).Text(), &got) == nil && json.Unmarshal([]byte(text), &want) == nil && !cmp.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
