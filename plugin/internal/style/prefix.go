package style

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// A Prefixer adds the vendor prefixes that autoprefixer would and esbuild does not.
type Prefixer struct {
	rules      map[string][]prefixRule // by word, for the browsers at hand
	pixelRatio bool
}

// NewPrefixer returns the Prefixer for some browsers.
func NewPrefixer(browsers Browsers) *Prefixer {
	p := &Prefixer{rules: map[string][]prefixRule{}, pixelRatio: browsers.needs(lastPixelRatio)}
	for _, rule := range prefixRules {
		if browsers.needs(rule.last) {
			p.rules[rule.word] = append(p.rules[rule.word], rule)
		}
	}
	return p
}

// Add returns a sheet with prefixes. It leaves a sheet with a broken structure for esbuild to report.
func (p *Prefixer) Add(text source.Text) source.Text {
	first := prefixPass{Prefixer: p, scanner: newScanner(text), written: map[string]int{}}
	first.declarations()
	if first.err != nil {
		return text
	}
	text = text.Edit(first.edits)
	if !first.sawSelector {
		return text
	}
	// A rule is copied whole, so its declarations must have their prefixes first.
	second := prefixPass{Prefixer: p, scanner: newScanner(text), written: map[string]int{}}
	second.selectors()
	return text.Edit(second.edits)
}

type prefixPass struct {
	*Prefixer
	*scanner
	edits       []source.Edit
	sawSelector bool
	// written holds the older spellings that the user wrote, each with the number of the last block that has it.
	written map[string]int
	block   int
}

func (p *prefixPass) declarations() {
	for p.next() {
		if p.kind == simple {
			p.prefixDeclaration()
			continue
		}
		p.block++
		switch p.atRule() {
		case "":
			p.sawSelector = p.sawSelector || len(p.olderSelectors()) > 0
		case "@media":
			p.prefixMedia()
		}
	}
}

func (p *prefixPass) prefixDeclaration() {
	property, value := p.declaration()
	if property == "" || strings.HasPrefix(property, "--") {
		return
	}
	if property[0] == '-' || property == "color-adjust" {
		p.written[property] = p.block
	}
	for _, rule := range p.rules[property] {
		if rule.in == "" && p.written[rule.older] != p.block && (property != "text-decoration" || !p.isPlainDecoration(value)) {
			p.insertCopy(0, rule.older)
		}
	}
	for i := value; i < len(p.tokens); i = p.after(i) {
		if !p.is(i, css.IdentToken) && !p.is(i, css.FunctionToken) {
			continue
		}
		word := p.code(i)
		if word[0] == '-' {
			p.written[property+":"+word] = p.block
		}
		for _, rule := range p.rules[word] {
			if strings.Contains(rule.in, " "+property+" ") && p.written[property+":"+rule.older] != p.block {
				p.insertCopy(i, rule.older)
				p.written[property+":"+rule.older] = p.block
			}
		}
	}
}

// isPlainDecoration reports whether a text-decoration names only lines, which needs no prefix.
func (p *prefixPass) isPlainDecoration(value int) bool {
	plain := []string{"none", "underline", "overline", "line-through", "blink", "inherit", "initial", "unset", "!", "important"}
	for i := value; i < len(p.tokens); i = p.skipSpace(i + 1) {
		if !slices.Contains(plain, p.code(i)) {
			return false
		}
	}
	return true
}

// insertCopy puts before the declaration a copy in which each token like the one at i has an older spelling.
func (p *prefixPass) insertCopy(i int, older string) {
	p.edits = append(p.edits, source.Edit{Start: p.start, End: p.start, Text: p.respelled(p.code(i), older) + ";"})
}

// respelled returns the statement with one token replaced wherever it occurs.
func (p *prefixPass) respelled(word, older string) string {
	var out strings.Builder
	for i := range p.tokens {
		if p.code(i) == word {
			out.WriteString(older)
		} else {
			out.WriteString(p.code(i))
		}
	}
	return out.String()
}

// prefixMedia adds to a media query list a version of each query about resolution.
func (p *prefixPass) prefixMedia() {
	prelude := p.source(p.all())
	if !p.pixelRatio || !strings.Contains(prelude, "-resolution") || strings.Contains(prelude, "device-pixel-ratio") {
		return
	}
	for _, query := range p.split(nil, run{1, len(p.tokens)}) {
		var older strings.Builder
		changed := false
		for i := query.from; i < query.to; i = p.after(i) {
			feature, ok := p.pixelRatioFeature(i)
			if !ok {
				feature = p.source(run{i, p.after(i)})
			}
			older.WriteString(feature)
			changed = changed || ok
		}
		if at := int(p.tokens[query.from].start); changed {
			p.edits = append(p.edits, source.Edit{Start: at, End: at, Text: older.String() + ", "})
		}
	}
}

// pixelRatioFeature rewrites a "(min-resolution: 2dppx)" that starts at token i.
func (p *prefixPass) pixelRatioFeature(i int) (string, bool) {
	inside := p.inside(i)
	if !p.is(i, css.LeftParenthesisToken) || inside.empty() || !p.is(inside.to-1, css.DimensionToken) {
		return "", false
	}
	bound, isResolution := strings.CutSuffix(p.code(inside.from), "-resolution")
	dimension := p.code(inside.to - 1)
	digits := strings.TrimRight(dimension, "cdimpx")
	number, err := strconv.ParseFloat(digits, 64)
	perPixel := map[string]float64{"x": 1, "dppx": 1, "dpi": 96, "dpcm": 96 / 2.54}[dimension[len(digits):]]
	if !isResolution || err != nil || perPixel == 0 {
		return "", false
	}
	return "(-webkit-" + bound + "-device-pixel-ratio: " + strconv.FormatFloat(number/perPixel, 'f', -1, 64) + ")", true
}

// olderSelectors returns the statement's selector list in each older spelling that it has.
func (p *prefixPass) olderSelectors() (lists []string) {
	var seen []string
	for i := 0; i < len(p.tokens); i++ {
		if !p.is(i, css.ColonToken) {
			continue
		}
		name, at := p.pseudo(i)
		for _, rule := range p.rules[name] {
			if !slices.Contains(seen, name) {
				seen = append(seen, name)
				lists = append(lists, p.respelled(p.code(at), strings.TrimLeft(rule.older, ":")))
			}
		}
		i = at
	}
	return lists
}

// selectors puts copies before each rule that has older spellings. A browser drops a whole rule
// for one selector that it does not know, so they cannot share a list.
func (p *prefixPass) selectors() {
	for p.next() {
		if p.kind != blockStart || p.atRule() != "" {
			continue
		}
		p.written[p.source(p.all())] = 1
		lists := slices.DeleteFunc(p.olderSelectors(), func(list string) bool { return p.written[list] != 0 })
		if len(lists) == 0 {
			continue
		}
		start, body := p.start, p.end-len("{")
		p.skipBlock()
		for _, list := range lists {
			p.edits = append(p.edits, source.Edit{Start: start, End: start, Text: list + p.text.Code[body:p.end]})
		}
	}
}
