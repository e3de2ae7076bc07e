package chunks

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
	"github.com/esvue/esvue/plugin/internal/script"
)

// rewriteAwaits hands an async module to await.js, with its imports apart from its own code:
//
//	init_a = __esm(async () => { await init_b(); init_c(); ...own code... })
//	init_a = loader.async(() => { init_b(); init_c(); }, async () => { ...own code... }, 1)
//
// As esbuild prints it, c would wait for b, and modules that import each other would wait for ever.
// It returns the range of the imports.
func (p *program) rewriteAwaits(m *module) variables.Span {
	b := scanBody(m.code)
	split := p.endOfImports(m, b)
	for i := b.From; i < split; i++ {
		if b.Type(i) == syntax.AwaitToken {
			m.replace(b.List[i].Start, b.List[i].End, "")
		}
	}
	importsStart, importsEnd := b.List[b.open].End, b.List[split-1].End
	ownStart, ownEnd := importsEnd, b.List[b.To].Start
	if b.Text(split-1) == "," {
		importsEnd--
	}
	middle, end := "},()=>{", "});"
	own, _ := script.Scan(source.Text{Code: m.code[ownStart:ownEnd]}, 0) // it has been read once
	if own.Scopes().FirstAwait >= 0 {
		middle, end = "},async()=>{", "},1);"
	}
	m.replace(int(m.Uses[m.wrapper+1].Start), importsStart, runtimeMark+".async(()=>{")
	m.replace(importsEnd, ownStart, middle)
	m.replace(ownEnd, b.List[len(b.List)-1].End, end)
	return variables.Span{Start: importsStart, End: importsEnd}
}

// endOfImports returns the token after the calls that stand for a module's import statements.
// They come first, and hold nothing but calls and assignments, such as a = __toESM(require_a(), 1).
func (p *program) endOfImports(m *module, b body) int {
	imported := map[string]int{} // how many statements name each
	for _, e := range p.meta.inputs[m.name].Imports {
		if other := p.byName[e.Path]; other != nil && e.Kind == importStatement {
			imported[other.wrapperName()]++
		}
	}
	end, isImport := b.From, false
	for i, itemEnd := b.From, b.From; i < b.To; i++ {
		text := b.Text(i)
		if i == itemEnd && (text == "," || text == ";") {
			if isImport {
				end = i + 1
			}
			isImport = false
		} else if !b.IsName(i) && !slices.Contains([]string{"await", "(", ")", ",", "=", "1"}, text) {
			return end
		}
		if i == itemEnd {
			itemEnd = b.Next(i)
		}
		isImport = isImport || imported[text] > 0 // any later call is the module's own
		imported[text]--
	}
	if isImport {
		return b.To
	}
	return end
}
