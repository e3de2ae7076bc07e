package js

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkPlain reports whether the short cut accepts code, and fails if the parser then says otherwise.
func checkPlain(t *testing.T, code string, form Form) bool {
	t.Helper()
	var reader Reader
	plain, ok := reader.readPlain(code, form)
	if !ok || form == Params || !utf8.ValidString(code) {
		return false
	}
	full, err := reader.parse(code, form)
	if err != nil || plain.Code != strings.TrimSuffix(full.Code, "\n") && plain.Code != full.Code || plain.Shape != full.Shape || !slices.Equal(plain.Free, full.Free) {
		t.Fatalf("%q\nplain  %+v\nparser %+v (%v)", code, plain, full, err)
	}
	return true
}

func TestPlainAgreesWithTheParser(t *testing.T) {
	pieces := strings.Fields("a a b é $c this true class in let async 0 12 007 's' \"t\" ` ${ . . ?. ? : : , , ( ( ) ) [ ] { { } } ! = == === < > + - * / && || ; .a [a] (a) a:a")
	pieces = append(pieces, " ", " ", "\n")
	random, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for i := range 300_000 {
		var code strings.Builder
		for range 1 + random.IntN(7) {
			code.WriteString(pieces[random.IntN(len(pieces))])
		}
		if checkPlain(t, code.String(), Form(i%2)) {
			accepted++
		}
	}
	if accepted < 10_000 {
		t.Errorf("only %d were accepted", accepted)
	}
}

func FuzzPlain(f *testing.F) {
	f.Add("a.b[c](!d, { e, 'f': [1], [g]: `h${i}` }) ? j?.k : l / 2", false)
	f.Add("this.a = b === 'c' && d", true)
	f.Fuzz(func(t *testing.T, code string, isHandler bool) {
		if isHandler {
			checkPlain(t, code, Statements)
		} else {
			checkPlain(t, code, Value)
		}
	})
}
