package stylesheet

import (
	"fmt"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestEachPieceOfABatchGetsItsOwnResult(t *testing.T) {
	p := printer{build: &api.BuildOptions{MinifyWhitespace: true, LogOverride: map[string]api.LogLevel{"css-syntax-error": api.LogLevelError}}}
	cases := [][2]string{
		{".a { top: 0 }", ".a{top:0} 0 0"},
		{".b { widht: 0 }", ".b{widht:0} 0 1"},
		{".c { top: 0 } }", " 1 0"},
		{".a { top: 0 }", ".a{top:0} 0 0"},
		{"/* only this */", " 0 0"},
		{`@import "x.css"; .d { top: url(y.png) }`, `@import"x.css";.d{top:url(y.png)} 0 0`},
	}
	var batch []*printed
	for _, c := range cases {
		batch = append(batch, &printed{in: c[0]})
	}
	p.run(batch)
	for i, piece := range batch {
		if got := fmt.Sprintf("%s %d %d", piece.code, min(len(piece.errors), 1), len(piece.warnings)); got != cases[i][1] || !piece.done {
			t.Errorf("%s: got %q, want %q", piece.in, got, cases[i][1])
		}
	}
}
