package aside

import (
	"errors"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
)

// read takes apart the stand-in that code starts with. list is its array of variables.
func (f *Functions) read(code string) (list string, found *function, rest string, ok bool) {
	list, rest, _ = strings.Cut(strings.TrimPrefix(code, callee+"(()=>"), ","+keyStart)
	key, rest, _ := strings.Cut(rest, ")")
	stored, _ := f.byKey.Load(keyStart + key)
	found, ok = stored.(*function)
	return list, found, rest, ok
}

// Restore returns printed code with each function in the place of its stand-in, or nil if it holds none.
func (f *Functions) Restore(whole string) (out []byte, insertions []sourcemaps.Insertion, err error) {
	if !f.isOn || !strings.Contains(whole, callee) {
		return nil, nil, nil
	}
	out = make([]byte, 0, 3*len(whole))
	var names slots
	for code := whole; ; {
		at := strings.Index(code, callee)
		if at < 0 {
			return append(out, code...), insertions, nil
		}
		list, found, rest, ok := f.read(code[at:])
		if !ok || !names.read(list) {
			return nil, nil, errors.New("the name " + callee + " is reserved, or esbuild has printed it in a way that esvue does not know")
		}
		out = append(out, code[:at]...)
		// Unlike a call, an arrow function cannot be an operand, as in "a || f()".
		isAlone := at > 0 && strings.IndexByte(",:([=> ", code[at-1]) >= 0 && rest != "" && strings.IndexByte(",;)]}", rest[0]) >= 0
		if !isAlone {
			out = append(out, '(')
		}
		in := sourcemaps.Insertion{Start: len(whole) - len(code) + at, End: len(whole) - len(rest), Names: found.names}
		out, in.Mappings = names.fill(out, found)
		if !isAlone {
			out = append(out, ')')
		}
		in.NewEnd = len(out)
		insertions = append(insertions, in)
		code = rest
	}
}

// slots holds the code for each slot of one function.
type slots struct {
	own, free []string
	taken     []string // the names in free
	tried     int      // how many names have been tried for own
}

// read starts on a function, given the printed array of its free variables.
func (v *slots) read(list string) (ok bool) {
	tokens, err := js.BorrowPrinted(list)
	defer tokens.Release()
	if err != nil || tokens.Text(0) != "[" {
		return false
	}
	*v = slots{own: v.own[:0], free: v.free[:0], taken: v.taken[:0]}
	for item := range tokens.Items(0) {
		start, end := tokens.Offsets(item)
		code := list[start:end]
		if item.Len() > 1 || !tokens.IsName(item.From) { // a constant's value, or the member of a CommonJS module
			code = "(0," + code + ")"
		}
		v.free = append(v.free, code)
	}
	for i := range tokens.List {
		if tokens.IsName(i) {
			v.taken = append(v.taken, tokens.Text(i))
		}
	}
	return true
}

// name returns the name of one of the function's own variables, which hides no free one.
func (v *slots) name(slot int) string {
	const letters = "etnrisoaclufdhpmgvybxwkzjqETNRISOACLUFDHPMGVYBXWKZJQ"
	for ; len(v.own) <= slot; v.tried++ {
		name := letters[v.tried%len(letters):][:1] + strings.Repeat("_", v.tried/len(letters))
		if !slices.Contains(v.taken, name) {
			v.own = append(v.own, name)
		}
	}
	return v.own[slot]
}

// fill appends a minified function with its slots filled in, and returns its mappings with their offsets in out.
func (v *slots) fill(out []byte, f *function) ([]byte, []source.Mapping) {
	moved := slices.Clone(f.mappings)
	next := 0
	for at, r := range f.code {
		if next < len(moved) && int(f.mappings[next].Offset) == at {
			moved[next].Offset = int32(len(out))
			next++
		}
		switch slot := int(r - firstSlot); {
		case slot < 0:
			out = append(out, byte(r))
		case slot < maxOwn:
			out = append(out, v.name(slot)...)
		default:
			out = append(out, v.free[slot-maxOwn]...)
		}
	}
	return out, moved
}
