package source_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
)

func TestErrorsFollowEdits(t *testing.T) {
	file := source.NewFile("a.js", "\uFEFFone\r\ntwo three\r\n")
	text := file.Text().Edit([]source.Edit{{Start: 5, End: 8, Text: "second"}, {Text: "// header\n"}})
	text = text.Slice(3, len(text.Code))
	for token, want := range map[string]string{"one": "a.js:1:0: x", "second": "a.js:2:0: x", "three": "a.js:2:4: x"} {
		at := strings.Index(text.Code, token)
		if got := text.Errorf(at, at+len(token), "x").Error(); got != want {
			t.Errorf("%s: got %q, want %q", token, got, want)
		}
	}
	if got := text.Errorf(len(text.Code)-4, len(text.Code), "x").LineText; got != "two three" {
		t.Errorf("the line is %q", got)
	}
}

func TestDiagnosticsAreSortedAndBounded(t *testing.T) {
	file := source.NewFile("f", "a\nb")
	var list source.Diagnostics
	if list.Add(nil); list.Err() != nil {
		t.Fatal("an empty list is an error")
	}
	list.Add(file.Errorf(2, 3, "late"))
	list.Add(source.Diagnostics{file.Errorf(0, 1, "early"), file.Errorf(2, 3, "late")})
	list.Add(errors.New("nowhere"))
	if got, want := list.Err().Error(), "nowhere\nf:1:0: early\nf:2:0: late"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for i := range 1000 {
		list.Add(fmt.Errorf("fault %d", i))
	}
	if len(list) != 100 {
		t.Errorf("the list holds %d", len(list))
	}
}

// Words are shuffled between lines, with text of every width before them.
func TestSourceMapsLeadToEachWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gaps := []string{" ", " é ", " 中 ", " 😀 ", "\n", "\r\n", strings.Repeat(" ", 300)}
	for range 50 {
		var content strings.Builder
		words := make([]string, 30)
		for i := range words {
			words[i] = fmt.Sprintf("w%02d", i)
			content.WriteString(gaps[random.IntN(len(gaps))] + words[i])
		}
		file := source.NewFile("in.txt", content.String())
		var out source.Buffer
		for _, i := range random.Perm(len(words)) {
			at := strings.Index(file.Content, words[i])
			out.Write(gaps[random.IntN(len(gaps))])
			out.Copy(file.Text(), at, at+len(words[i]))
		}
		text := out.Text()
		encoded := text.SourceMap(func(f *source.File) string { return f.Path }, true)
		var parsed struct{ Mappings string }
		if err := json.Unmarshal(encoded, &parsed); err != nil {
			t.Fatal(err)
		}
		reread, err := source.FromMap(text.Code, parsed.Mappings, []source.Text{file.Text()})
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range words {
			if got, want := testkit.Origin(t, text.Code, string(encoded), word), testkit.Find(t, "in.txt", file.Content, word); got != want {
				t.Fatalf("%s maps to %v, want %v", word, got, want)
			}
			if _, got := reread.Origin(strings.Index(text.Code, word)); got != strings.Index(file.Content, word) {
				t.Fatalf("%s is at %d once the map is read back", word, got)
			}
		}
	}
}

func FuzzQuote(f *testing.F) {
	f.Add("a\"\\\n\x00\u2028é😀\xff")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded string
		quoted := source.Quote(text)
		if err := json.Unmarshal([]byte(quoted), &decoded); err != nil || decoded != string([]rune(text)) || strings.ContainsAny(quoted, "\u2028\u2029") {
			t.Errorf("%q became %s (%v)", text, quoted, err)
		}
	})
}

func FuzzFromMap(f *testing.F) {
	f.Add("a é\nb", "AAAA,EAAE;AACF", "x 😀\ny")
	f.Fuzz(func(t *testing.T, code, mappings, input string) {
		file := source.NewFile("in", input)
		text, _ := source.FromMap(code, mappings, []source.Text{file.Text()})
		if encoded := text.SourceMap(func(*source.File) string { return "in" }, true); text.Code != code || !json.Valid(encoded) {
			t.Errorf("got %q with the map %s", text.Code, encoded)
		}
	})
}
