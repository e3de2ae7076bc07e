// Package variables finds every variable in a script that esbuild has printed, so that the script
// can be renamed and moved without being parsed into a tree.
//
// It goes by spelling and not by scope. That is exact only for esbuild's output, where no inner
// variable is spelled like a top-level one or like a global that the bundle uses.
package variables

import (
	"strings"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// A Script lists the variables of some code.
type Script struct {
	Variables []Variable // in the order of their first use
	Uses      []Use      // in the order of the code, declarations included
	// LastTopLevel is the index of the last use that declares a top-level variable, or -1.
	LastTopLevel int
	// Notices holds the comments that esbuild counts as legal notices.
	Notices []Span
}

// A Kind says where a variable is declared.
type Kind uint8

// The kinds of variable. Labels and private names are not variables, but esbuild renames them too.
const (
	Free Kind = iota // not in this script
	Local
	TopLevel
	Label
	Private // its name is without the #
)

// A Variable is all the uses of one name.
type Variable struct {
	Name string
	Kind Kind
	// Pinned is set if eval or a with statement may depend on the name.
	Pinned bool
	// Changes is set unless the variable certainly keeps the value that it is declared with.
	Changes bool
}

// A Form is a place in the grammar where a name cannot simply be replaced by a call.
type Form uint8

// The forms of a use.
const (
	Plain       Form = iota
	Shorthand        // { name }
	Constructor      // new name
)

// A Use is one occurrence of a variable.
type Use struct {
	Start    int32
	Variable int32 // its index
	Form     Form
}

// A Span is a range of bytes.
type Span struct{ Start, End int }

// End returns the offset after a use.
func (s *Script) End(use Use) int { return int(use.Start) + len(s.Variables[use.Variable].Name) }

// Read lists the variables of whole statements.
func Read(code string) (*Script, error) {
	r := reader{Script: &Script{LastTopLevel: -1}, indexes: map[name]int32{}}
	return r.Script, script.PeekMentions(code, r.read)
}

type reader struct {
	*Script
	indexes map[name]int32
}

// A name has the kind Free, unless it is a label or private.
type name struct {
	text string
	kind Kind
}

func (r *reader) read(m script.Mentions) {
	seenByEval := scopesAroundEval(m)
	names := m.Names
	r.Uses = make([]Use, 0, len(names))
	done := 0
	for i := range m.List {
		token := &m.List[i]
		if done < token.Start {
			r.findNotices(m.Source, done, token.Start)
		}
		done = token.End
		if token.Type == syntax.PrivateIdentifierToken {
			v := r.use(name{m.Text(i)[1:], Private}, token.Start+1, Plain)
			v.Pinned = len(seenByEval) > 0
		} else if len(names) > 0 && names[0].Token == i {
			for len(m.Withs) > 0 && m.Withs[0].To <= i {
				m.Withs = m.Withs[1:]
			}
			r.mention(&m, names[0], seenByEval)
			names = names[1:]
		}
	}
	r.findNotices(m.Source, done, len(m.Source))
}

// scopesAroundEval returns the scopes whose variables a direct call of eval can see. Those have kept the
// names that the author gave them, which may also be those of globals, so nothing may rename them.
func scopesAroundEval(m script.Mentions) map[*script.Scope]bool {
	scopes := map[*script.Scope]bool{}
	for _, use := range m.Names {
		if use.Name == "eval" && m.Type(use.Token+1) == syntax.OpenParenToken {
			for s := use.Scope; s != nil && !scopes[s]; s = s.Parent {
				scopes[s] = true
			}
		}
	}
	return scopes
}

// mention records a use. The with statements that end before it have been dropped from m.
func (r *reader) mention(m *script.Mentions, use script.Use, seenByEval map[*script.Scope]bool) {
	start, before := m.List[use.Token].Start, m.Type(use.Token-1)
	if use.Access == script.Label {
		r.use(name{use.Name, Label}, start, Plain)
		return
	}
	form := Plain
	if use.IsShorthand {
		form = Shorthand
	} else if before == syntax.NewToken {
		form = Constructor
	}
	v := r.use(name{use.Name, Free}, start, form)
	v.Pinned = v.Pinned || len(m.Withs) > 0 && m.Withs[0].From <= use.Token
	switch {
	case use.Access != script.Declaration:
		v.Changes = v.Changes || use.Access != script.Read
	case use.Scope.Parent == nil:
		hasValue := m.Type(use.Token+1) == syntax.EqToken || before == syntax.FunctionToken || before == syntax.MulToken || before == syntax.ClassToken
		v.Kind = TopLevel
		v.Changes = v.Changes || !hasValue
		r.LastTopLevel = len(r.Uses) - 1
	case v.Kind == Free && !seenByEval[use.Scope]:
		v.Kind = Local
	}
}

// findNotices looks in a range that holds only white space and comments.
func (r *reader) findNotices(code string, start, end int) {
	for at, comment := range js.Comments(code[start:end]) {
		if strings.HasPrefix(comment[len("//"):], "!") || strings.Contains(comment, "@license") || strings.Contains(comment, "@preserve") {
			r.Notices = append(r.Notices, Span{start + at, start + at + len(comment)})
		}
	}
}

// use records a name at an offset, and returns its variable.
func (r *reader) use(n name, start int, form Form) *Variable {
	index, ok := r.indexes[n]
	if !ok {
		index = int32(len(r.Variables))
		r.indexes[n] = index
		r.Variables = append(r.Variables, Variable{Name: n.text, Kind: n.kind})
	}
	r.Uses = append(r.Uses, Use{int32(start), index, form})
	return &r.Variables[index]
}
