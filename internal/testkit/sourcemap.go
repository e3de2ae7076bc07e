package testkit

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"
)

// A Position is a place as source maps count it: lines from 1, columns from 0 in UTF-16 units.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Find returns where token first occurs in text, the content of file.
func Find(t testing.TB, file, text, token string) Position {
	t.Helper()
	before, _, found := strings.Cut(text, token)
	if !found {
		t.Fatalf("%q is not in %s:\n%s", token, file, text)
	}
	lineSoFar := before[strings.LastIndexByte(before, '\n')+1:]
	return Position{File: file, Line: strings.Count(before, "\n") + 1, Column: len(utf16.Encode([]rune(lineSoFar)))}
}

// Origin returns the place that a source map gives for the first occurrence of token in code.
// Its File is the map's name for the source, less any leading "../".
func Origin(t testing.TB, code, sourceMap, token string) Position {
	t.Helper()
	consumer, err := sourcemap.Parse("", []byte(sourceMap))
	check(t, err)
	at := Find(t, "the generated code", code, token)
	file, _, line, column, ok := consumer.Source(at.Line, at.Column)
	if !ok {
		t.Fatalf("the source map has nothing for %q at %v", token, at)
	}
	for strings.HasPrefix(file, "../") {
		file = file[len("../"):]
	}
	return Position{File: file, Line: line, Column: column}
}
