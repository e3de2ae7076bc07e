package updates

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/internal/style"
)

// A sheet is a style block or a stylesheet, as the pages have it.
type sheet struct {
	input  string // before bundling
	output string // its part of the bundle
	places int    // how often the bundle has it
	// scansOwnFile is set for a block that depends on the rest of its component, as Tailwind's does on the template.
	scansOwnFile bool
}

// A SheetUpdate replaces the rules between a marker and the next.
type SheetUpdate struct {
	Marker string   `json:"marker"`
	Rules  []string `json:"rules"`
}

const markerPrefix = "esvue-"

// marker returns a media type that no device has.
func marker(name string) string {
	return markerPrefix + strconv.FormatUint(xxhash.Sum64String(name), 36)
}

// Mark takes a stylesheet of the build, and adds to the comment that esbuild puts before each input
// an empty rule, which a page can see. Every line stays where it is, so the source map holds.
func (s *Snapshot) Mark(css []byte) []byte {
	out := make([]byte, 0, len(css)+len(css)/16)
	var current *sheet
	start, afterBlank := 0, true
	end := func() {
		if current != nil {
			current.output = string(out[start:])
			current.places++
		}
	}
	for line := range bytes.Lines(css) {
		name, opens := bytes.CutPrefix(line, []byte("/* "))
		name, closes := bytes.CutSuffix(name, []byte(" */\n"))
		if opens && closes && afterBlank {
			end()
			out = append(out, "@media "+marker(string(name))+" {} "...)
			current = s.sheets[string(name)]
			start = len(out) + len(line)
		}
		out = append(out, line...)
		afterBlank = len(line) == 1 || line[0] == '@' && bytes.HasSuffix(line, []byte(";\n"))
	}
	end()
	return out
}

// Cut cuts a large marked stylesheet into parts, since a browser indexes a whole sheet again
// when one of its rules changes. Blank lines and the last comment let all share one source map.
func Cut(css []byte) (parts [][]byte) {
	const smallest, most = 32 << 10, 12
	size := max(smallest, len(css)/most)
	var mapComment []byte
	if at := bytes.LastIndex(css, []byte("\n/*# sourceMappingURL=")); at >= 0 && len(css)-at < 1<<10 {
		mapComment = css[at+1:]
	}
	for lines := 0; ; {
		padding := bytes.Repeat([]byte("\n"), lines)
		next := bytes.Index(css[min(size, len(css)):], []byte("\n@media "+markerPrefix))
		if next < 0 {
			return append(parts, append(padding, css...))
		}
		part := css[:size+next+1]
		parts = append(parts, slices.Concat(padding, part, mapComment))
		css = css[len(part):]
		lines += bytes.Count(part, []byte("\n"))
	}
}

// previewSheets compares compiled CSS, by the module's name, with what the pages have.
// It updates all or none.
func (p *plan) previewSheets(inputs map[string]string) watch.Outcome {
	next := map[string]*sheet{}
	for name, input := range inputs {
		shown := p.shown.sheets[name]
		if shown != nil && strings.TrimSpace(shown.input) == strings.TrimSpace(input) {
			continue
		}
		if shown == nil || shown.places != 1 {
			return watch.NeedsBuild
		}
		css, ok := shown.bundleLike(input)
		if !ok {
			return watch.NeedsBuild
		}
		next[name] = &sheet{input: input, output: css, places: 1, scansOwnFile: shown.scansOwnFile}
		p.update.Sheets = append(p.update.Sheets, SheetUpdate{marker(name), style.Rules(css)})
	}
	maps.Copy(p.shown.sheets, next)
	return watch.Shown
}

// bundleLike does to a new version of the sheet what bundling did to this one: it drops the
// imports and gives assets their URLs. It fails if the new one names other files.
func (s *sheet) bundleLike(css string) (string, bool) {
	text := source.Text{Code: css}
	references := style.References(text)
	imports, assets := namedFiles(s.input)
	if newImports, _ := namedFiles(css); !slices.Equal(imports, newImports) {
		return "", false
	}
	var urls []string
	if len(references) > len(imports) {
		_, urls = namedFiles(s.output)
	}
	var edits []source.Edit
	for _, r := range references {
		switch at := slices.Index(assets, r.URL); {
		case r.Import:
			edits = append(edits, source.Edit{Start: r.RuleStart, End: r.RuleEnd})
		case r.IsRemote():
		case at < 0 || len(urls) != len(assets):
			return "", false
		default:
			edits = append(edits, r.Replace(urls[at]))
		}
	}
	return text.Edit(edits).Code, true
}

// namedFiles returns the @import rules of some CSS, and its local assets, each once.
func namedFiles(css string) (imports, assets []string) {
	for _, r := range style.References(source.Text{Code: css}) {
		if r.Import {
			imports = append(imports, css[r.RuleStart:r.RuleEnd])
		} else if !r.IsRemote() && !slices.Contains(assets, r.URL) {
			assets = append(assets, r.URL)
		}
	}
	return imports, assets
}
