package source_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
)

func mappingsOf(t *testing.T, text source.Text) []byte {
	t.Helper()
	var written struct{ Mappings string }
	if err := json.Unmarshal(text.SourceMap(func(f *source.File) string { return f.Path }, false), &written); err != nil {
		t.Fatal(err)
	}
	return []byte(written.Mappings)
}

func TestComposedMapsLeadToOrigins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const count = 40_000
	var content strings.Builder
	words := make([][2]int, count)
	for i := range words {
		words[i][0] = content.Len()
		fmt.Fprintf(&content, "w%d_ ", i)
		words[i][1] = content.Len()
		content.WriteString([]string{"", "", "", "\n", "\r\n  ", "é ", "😀 "}[random.IntN(7)])
	}
	file := source.NewFile("a.vue", content.String())
	shuffle := func(text source.Text, words [][2]int, separators ...string) (source.Text, [][2]int) {
		var out source.Buffer
		moved := make([][2]int, count)
		for _, i := range random.Perm(count) {
			start := out.Len()
			out.Copy(text, words[i][0], words[i][1])
			moved[i] = [2]int{start, out.Len()}
			out.Write(separators[random.IntN(len(separators))])
		}
		return out.Text(), moved
	}
	module, words := shuffle(file.Text(), words, "", "", "\n", "\r", "\u2028", "中 ")
	bundle, _ := shuffle(source.NewFile("module", module.Code).Text(), words, "", "", "", "\n")

	mappings, err := source.DecodeMappings(bundle.Code, mappingsOf(t, bundle), 1)
	if err != nil {
		t.Fatal(err)
	}
	source.Compose(mappings, []*source.Text{&module}, func(*source.File) int32 { return 1 })
	composed := fmt.Sprintf(`{"version":3,"sources":["other","a.vue"],"names":[],"mappings":%q}`, source.AppendMappings(nil, bundle.Code, mappings))
	for range 25 {
		token := fmt.Sprintf("w%d_", random.IntN(count))
		if got, want := testkit.Origin(t, bundle.Code, composed, token), testkit.Find(t, "a.vue", file.Content, token); got != want {
			t.Errorf("%s: got %v, want %v", token, got, want)
		}
	}
}

func TestEveryLineEndingCounts(t *testing.T) {
	file := source.NewFile("a", "a\rb\r\nc\nd")
	for line, want := range []string{"a", "b", "c", "d"} {
		if got, _ := file.Position(strings.Index(file.Content, want)); got != line+1 || file.Line(got) != want {
			t.Errorf("%s is on line %d, which reads %q", want, got, file.Line(got))
		}
	}
}

func FuzzComposition(f *testing.F) {
	f.Add("AAAA,CCCCA;;A,gBDgBD", "a\né😀b\r")
	f.Fuzz(func(t *testing.T, mappings, code string) {
		text := source.NewFile("a", code).Text()
		decoded, _ := source.DecodeMappings(code, []byte(mappings), 2)
		source.Compose(decoded, []*source.Text{&text, nil}, func(*source.File) int32 { return 2 })
		for _, m := range decoded {
			if m.Source == 0 && code != "" || int(m.Offset) > len(code) {
				t.Errorf("%q gave %+v", mappings, m)
			}
		}
	})
}
