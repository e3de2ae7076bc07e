package aside

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A minified function is ASCII, but for the characters that stand for its variables. Those are
// slots: first for its own variables, as many as can be in scope at once, and then for its free ones.
const (
	firstSlot = utf8.RuneSelf
	maxOwn    = 64
	maxFree   = 512
)

// rules say which functions esbuild must see.
type rules struct {
	isModern bool            // the browsers know ?. and ?? and spreading
	watched  map[string]bool // the free names that esbuild does more with than print them
}

// minify returns a function with slots for its variables and no needless space, and the names of its free variables.
func (r rules) minify(text source.Text) (short *function, free []string, ok bool) {
	_ = script.PeekMentions(text.Code, func(m script.Mentions) { // after an error, ok stays false
		var assigned []rune
		assigned, free, ok = r.assignSlots(m)
		ok = ok && !m.RunsOn // the compilers' parser lets that pass, and esbuild reports it
		if ok {
			short, ok = r.write(m, assigned, newNoter(text, len(m.List)))
		}
	})
	return short, free, ok
}

// assignSlots returns the slot of each mention, or 0 if it keeps its spelling.
func (r rules) assignSlots(m script.Mentions) (assigned []rune, free []string, ok bool) {
	assigned = make([]rune, len(m.Names))
	free = make([]string, 0, 16)
	visible := make([]script.Use, 0, maxOwn) // the declarations in scope, each of which has the slot at its index
	for i, use := range m.Names {
		for len(visible) > 0 && visible[len(visible)-1].Scope.To <= use.Token {
			visible = visible[:len(visible)-1]
		}
		own := slices.IndexFunc(visible, func(declared script.Use) bool { return declared.Name == use.Name })
		isKept := use.Name == "undefined" || use.Name == "arguments"
		switch {
		case own >= 0 && use.Access == script.Declaration && use.Scope == visible[own].Scope: // as in (a, a) =>
			return nil, nil, false
		case own >= 0 && visible[own].Scope.To > use.Token && use.Access != script.Label:
			assigned[i] = rune(firstSlot + own)
		case own >= 0:
			return nil, nil, false
		// A name that was taken for a free one may have meant this declaration, which is hoisted.
		case use.Access == script.Declaration && !isKept && len(visible) < maxOwn && !slices.Contains(free, use.Name):
			assigned[i] = rune(firstSlot + len(visible))
			visible = append(visible, use)
		// At the start of a line, what is printed for a free name could be taken for the arguments of a call.
		case use.Access != script.Read || m.List[use.Token].NewlineBefore && m.EndsOperand(use.Token-1):
			return nil, nil, false
		case !isKept:
			at := slices.Index(free, use.Name)
			if at < 0 {
				at = len(free)
				free = append(free, use.Name)
			}
			if at == maxFree {
				return nil, nil, false
			}
			assigned[i] = rune(firstSlot + maxOwn + at)
		}
	}
	return assigned, free, !slices.ContainsFunc(free, func(name string) bool { return r.watched[name] })
}

// write prints the tokens, with slots in place of the mentions.
func (r rules) write(m script.Mentions, assigned []rune, notes *noter) (*function, bool) {
	var out strings.Builder
	out.Grow(len(m.Source) * 2 / 3)
	next := 0
	for i := range m.List {
		token := &m.List[i]
		if i > 0 && m.List[i-1].End < token.Start {
			out.WriteString(separator(m.Tokens, i))
		}
		if c := m.Source[token.Start]; token.End == token.Start+1 && isPunctuation[c] { // as most tokens are
			out.WriteByte(c)
			continue
		}
		notes.add(out.Len(), token.Start)
		if next < len(assigned) && m.Names[next].Token == i {
			next++
			if slot := assigned[next-1]; slot != 0 {
				notes.name(out.Len(), token.Start, m.Names[next-1].Name)
				if m.Names[next-1].IsShorthand {
					out.WriteString(source.EscapeNonASCII(m.Text(i)) + ":")
				}
				out.WriteRune(slot)
				continue
			}
		}
		text, ok := r.shorten(m.Tokens, i)
		if !ok {
			return nil, false
		}
		out.WriteString(text)
	}
	return &function{code: out.String(), mappings: notes.mappings, names: notes.names}, true
}

// A noter notes where the tokens of a minified function came from. It does nothing for text with no origin.
type noter struct {
	source.Tracer
	text     source.Text
	file     *source.File
	mappings []source.Mapping
	names    []string
}

func newNoter(text source.Text, tokens int) *noter {
	n := &noter{text: text}
	n.file, _ = text.Origin(0)
	if n.file != nil {
		n.Follow(&n.text)
		n.mappings = make([]source.Mapping, 0, tokens/4)
	}
	return n
}

// add notes the token from an offset of the text, unless it stands for the same place as the last.
func (n *noter) add(at, from int) {
	if n.file == nil {
		return
	}
	file, line, column := n.Trace(from)
	next := source.Mapping{Offset: int32(at), Name: -1, Line: int32(line), Column: int32(column)}
	if last := len(n.mappings) - 1; file == n.file && (last < 0 || n.mappings[last].Line != next.Line || n.mappings[last].Column != next.Column) {
		n.mappings = append(n.mappings, next)
	}
}

// name gives the token that has just been added its name, if the user wrote it.
func (n *noter) name(at, from int, name string) {
	if last := len(n.mappings) - 1; last >= 0 && int(n.mappings[last].Offset) == at && n.text.IsWritten(from) {
		n.mappings[last].Name = int32(len(n.names))
		n.names = append(n.names, strings.Clone(name))
	}
}
