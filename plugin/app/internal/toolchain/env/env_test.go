package env

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/internal/testkit"
)

func load(t *testing.T, text string, syntax Syntax) (Env, error) {
	t.Helper()
	dir := testkit.NewProject(t, testkit.Files{".env": text}).Dir
	return Load(Options{Dir: dir, Mode: "production", Syntax: syntax, Prefixes: []string{"VITE_"}, Environ: []string{"PORT=80"}})
}

func TestDialects(t *testing.T) {
	for text, want := range map[string][3]string{
		"VITE_A=a#b # c":         {"a#b", "a", "a#b # c"},
		"VITE_A=`a`":             {"a", "a", "`a`"},
		`VITE_A="{"a": "\r"}"`:   {`"{"a": "\r"}"`, `"{"a": "\r"}"`, `{"a": "\r"}`},
		"B=\"open\nVITE_A='b'\n": {"b", "b", "b"},
	} {
		for i, syntax := range []Syntax{SpaceAndHashEndValue, HashEndsValue, OneLine} {
			if got, err := load(t, text, syntax); err != nil || got.Public["VITE_A"] != want[i] {
				t.Errorf("%q in dialect %d: got %q, %v, want %q", text, i, got.Public["VITE_A"], err, want[i])
			}
		}
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"VITE_A=b":                                "b",
		"\uFEFFVITE_A = 'b c' \r\n":               "b c",
		"export VITE_A=b # note":                  "b",
		"// note\nVITE_A: #fff":                   "#fff",
		"VITE_A= # note":                          "",
		"VITE_A=\"a\\nb\r\nc\"":                   "a\nb\nc",
		`VITE_A='C:\new\'`:                        `C:\new\`,
		`VITE_A="a" and "b"`:                      `"a" and "b"`,
		"VITE_A=http://$host:${PORT}/\nhost=here": "http://here:80/",
		"VITE_A=${NONE:-${PORT}}$NONE":            "80",
		"VITE_A=${PORT:+:$PORT}${NONE:+x}":        ":80",
		"VITE_A=1\nB=$C\nC=$B":                    "1",
		"VITE_A=${VITE_A:-x}":                     "x",
		`VITE_A=\$PORT $5 $`:                      "$PORT $5 $",
	} {
		got, err := load(t, text, SpaceAndHashEndValue)
		if diff := cmp.Diff(map[string]string{"VITE_A": want}, got.Public); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestPrecedence(t *testing.T) {
	p := testkit.NewProject(t, testkit.Files{
		".env":             "VITE_1=env\nVITE_2=env\nVITE_3=env\nVITE_4=env\nVITE_5=env\nNODE_ENV=test",
		".env.local":       "VITE_2=local\nVITE_3=local",
		".env.stage":       "VITE_3=mode\nVITE_4=mode\nNODE_ENV=development",
		".env.stage.local": "VITE_4=both\nVITE_5=both",
		".env.other":       "VITE_1=other",
	})
	got, err := Load(Options{Dir: p.Dir, Mode: "stage", Prefixes: []string{"VITE_"}, Environ: []string{"VITE_5=process", "SECRET=1"}})
	want := map[string]string{"VITE_1": "env", "VITE_2": "local", "VITE_3": "mode", "VITE_4": "both", "VITE_5": "process"}
	if diff := cmp.Diff(want, got.Public); err != nil || diff != "" || got.NodeEnvInModeFiles != "development" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestErrors(t *testing.T) {
	doubling := "VITE_A=$" + strings.Repeat("A", 30) + "\nA=x\n"
	for name := "A"; len(name) < 30; name += "A" {
		doubling += name + "A=$" + name + "$" + name + "\n"
	}
	for text, want := range map[string]string{
		"A=1\nVITE_A=\"open":    ".env:2:0: the quote in the value of VITE_A is never closed",
		"VITE_A value":          ".env:1:0: expected KEY=value",
		"VITE_A=$B\nB=$VITE_A":  "is defined in terms of itself",
		"V\x00I\x00T\x00E\x00_": "save it as UTF-8",
		doubling:                "expands to more than 1 MiB",
	} {
		_, err := load(t, text, HashEndsValue)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("A='b'\nexport C=\"${A:-d}\" # e\nF=\\$C", uint8(0))
	f.Fuzz(func(t *testing.T, text string, syntax uint8) {
		variables, _ := Options{Syntax: Syntax(syntax % 3)}.parse(source.NewFile(".env", text))
		e := &expander{files: map[string]variable{}, done: map[string]string{}, failed: map[string]error{}}
		for _, v := range variables {
			e.files[v.key] = v
		}
		for key, v := range e.files {
			if value, _ := e.value(key, 0); !strings.Contains(v.value, "$") && value != v.value {
				t.Errorf("%q expanded to %q", v.value, value)
			}
		}
	})
}
