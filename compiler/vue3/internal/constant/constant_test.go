package constant

import "testing"

// The wanted texts are what toDisplayString gives in Vue 3.5.
func TestDisplay(t *testing.T) {
	for code, want := range map[string]string{
		`-0`: "0", `1e21`: "1e+21", `1e20`: "100000000000000000000", `1e-7`: "1e-7", `0.1 + 0.2`: "0.30000000000000004",
		`(7 - 1) / 4 * 2`: "3", `'a' + [1, null]`: "a1,", `0 ? 1 : !''`: "true", `-0 || 'b'`: "b", `void 0`: "",
		`{ a: [], b: undefined, 'c d': [1] }`: "{\n  \"a\": [],\n  \"c d\": [\n    1\n  ]\n}",
	} {
		if value, ok := Evaluate(code); !ok || Display(value) != want {
			t.Errorf("%s gives %q (%v), want %q", code, Display(value), ok, want)
		}
	}
}

func TestWhatIsDeclined(t *testing.T) {
	for _, code := range []string{`1 / 0`, `0 / 0`, `1e308 * 10`, `1e999`, `2 ** 2`, `'2' * 2`, `[...[1]]`, `{ 1: 2 }`, `a`, `1), (2`} {
		if value, ok := Evaluate(code); ok {
			t.Errorf("%s gives %v", code, value)
		}
	}
}
