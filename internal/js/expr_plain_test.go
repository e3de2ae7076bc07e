package js

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkPlain reports whether the short cut accepts code, and fails if the parser then says otherwise.
func checkPlain(t *testing.T, code string, form Form, typeScript bool) bool {
	t.Helper()
	reader := Reader{TypeScript: typeScript, ListInner: true}
	plain, ok := reader.readPlain(code, form)
	if !ok || !utf8.ValidString(code) {
		return false
	}
	full, err := reader.readFully(code, form)
	if err == nil && plain.Code != code && len(full.Code) != len(code) {
		return true // esbuild has erased the types, and moved the names
	}
	full.Code = strings.TrimSuffix(full.Code, "\n")
	plain.Code = strings.TrimSuffix(plain.Code, "\n")
	if err != nil || fmt.Sprint(plain) != fmt.Sprint(full) {
		t.Fatalf("%q\nplain  %+v\nparser %+v (%v)", code, plain, full, err)
	}
	return true
}

func TestPlainAgreesWithTheParser(t *testing.T) {
	pieces := strings.Fields("a a b é $c this true class in let async 0 12 007 's' \"t\" ` ${ . . ?. ? : : , , ( ( ) ) [ ] { { } } ! = == === < > + - * / && || ; .a [a] (a) a:a ?? ... => => a=> (a,b)=> ++ += 1.5 :T")
	pieces = append(pieces, " ", " ", "\n", " in ", "typeof ", "void ", " as T")
	random, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for i := range 300_000 {
		var code strings.Builder
		for range 1 + random.IntN(7) {
			code.WriteString(pieces[random.IntN(len(pieces))])
		}
		if checkPlain(t, code.String(), Form(i%3), i%2 == 0) {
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
			checkPlain(t, code, Statements, false)
		} else {
			checkPlain(t, code, Value, false)
			checkPlain(t, code, Params, false)
		}
	})
}
