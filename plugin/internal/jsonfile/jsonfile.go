// Package jsonfile decodes JSON files that people write, with errors that name their place.
package jsonfile

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// Decode fills target from a file, which may have comments and trailing commas.
// It ignores keys that target has no field for.
func Decode(file source.Text, target any) error {
	return positioned(file, json.Unmarshal(Standard(file.Code), target))
}

// DecodeStrict is like Decode, but an unknown or repeated key is an error.
func DecodeStrict(file source.Text, target any) error {
	plain := Standard(file.Code)
	if err := json.Unmarshal(plain, new(json.RawMessage)); err != nil {
		return positioned(file, err)
	}
	tokens, err := js.Scan(string(plain), 0)
	if err != nil {
		return file.Errorf(0, 0, "%v", err)
	}
	c := checker{file: file, tokens: tokens}
	c.check(0, reflect.TypeOf(target))
	if len(c.problems) > 0 {
		return c.problems.Err()
	}
	return positioned(file, json.Unmarshal(plain, target))
}

// Standard returns standard JSON. It blanks out comments and trailing commas, so that offsets stay.
func Standard(content string) []byte {
	plain := []byte(content)
	if json.Valid(plain) {
		return plain
	}
	tokens, err := js.Scan(content, 0)
	end := len(plain)
	if n := len(tokens.List); err != nil && n == 0 {
		return plain
	} else if err != nil {
		end = tokens.List[n-1].End // encoding/json describes the fault
	}
	for i := range end {
		plain[i] = ' '
	}
	for i, token := range tokens.List {
		next := tokens.Type(i + 1)
		if token.Type != syntax.CommaToken || next != syntax.CloseBraceToken && next != syntax.CloseBracketToken {
			copy(plain[token.Start:], tokens.Text(i))
		}
	}
	return plain
}

func positioned(file source.Text, err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := int(fault.Offset) - 1
		if strings.Contains(file.Code, "\x00") {
			return file.Errorf(at, at, "the file holds a NUL byte; save it as UTF-8")
		}
		return file.Errorf(at, at+1, "invalid JSON: %v", fault)
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		at := int(fault.Offset) - 1
		return file.Errorf(at, at, "%s", mismatch(fault))
	}
	return file.Errorf(0, 0, "%v", err)
}

func mismatch(fault *json.UnmarshalTypeError) string {
	want := "a number"
	switch kind := fault.Type.Kind(); {
	case kind == reflect.String || reflect.PointerTo(fault.Type).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		want = "a string"
	case kind == reflect.Bool:
		want = "true or false"
	case kind == reflect.Slice:
		want = "an array"
	case kind == reflect.Map || kind == reflect.Struct:
		want = "an object"
	}
	return fmt.Sprintf("expected %s but found a JSON %s", want, fault.Value)
}

// A checker walks valid JSON beside the Go type that will hold it.
type checker struct {
	file     source.Text
	tokens   *js.Tokens
	problems source.Diagnostics
}

func (c *checker) errorf(i int, format string, args ...any) source.Diagnostic {
	return c.file.Errorf(c.tokens.List[i].Start, c.tokens.List[i].End, format, args...)
}

// check checks the value that starts at token i, and returns the index after it.
func (c *checker) check(i int, t reflect.Type) int {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if c.tokens.Type(i) == syntax.SubToken {
		i++
	}
	first := c.tokens.List[i]
	switch kind := t.Kind(); {
	case first.Type == syntax.OpenBraceToken && (kind == reflect.Struct || kind == reflect.Map):
		c.checkObject(i, t)
	case first.Type == syntax.OpenBracketToken && kind == reflect.Slice:
		for at := i + 1; at < first.Match; {
			at = c.check(at, t.Elem()) + 1
		}
	default:
		err := json.Unmarshal([]byte(c.tokens.Source[first.Start:c.tokens.List[first.Match].End]), reflect.New(t).Interface())
		if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			c.problems.Add(c.errorf(i, "%s", mismatch(fault)))
		} else if err != nil {
			c.problems.Add(c.errorf(i, "%v", err))
		}
	}
	return first.Match + 1
}

func (c *checker) checkObject(open int, t reflect.Type) {
	fields := fieldsOf(t)
	seen := map[string]bool{}
	for at := open + 1; at < c.tokens.List[open].Match && !c.problems.Full(); {
		var key string
		_ = json.Unmarshal([]byte(c.tokens.Text(at)), &key) // the text is valid JSON
		if seen[key] {
			c.problems.Add(c.errorf(at, "duplicate key %q", key))
		}
		seen[key] = true
		value, known := fields[key]
		if t.Kind() == reflect.Map {
			value = t.Elem()
		} else if !known {
			value = reflect.TypeFor[any]()
			if key != "$schema" {
				c.problems.Add(c.errorf(at, "unknown key %q", key).WithHint("The keys here are " + strings.Join(slices.Sorted(maps.Keys(fields)), ", ") + "."))
			}
		}
		at = c.check(at+2, value) + 1
	}
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}
