package page

import (
	"maps"
	"strings"
)

// maxNesting bounds the work that blocks inside blocks can cause.
const maxNesting = 8

// A tag is a <% %> in the page.
type tag struct {
	start, end int
	code       string
}

// closer finds the tag that ends the block which a tag opens. It may open another, as "} else {" does.
func (f *filler) closer(open tag, to int) (tag, bool) {
	for at, depth := open.end, 1; depth <= maxNesting; {
		t, ok := f.nextTag(at, to)
		if !ok {
			f.problems.Add(f.text.Errorf(open.start, open.end, "the block has no <%% } %%>"))
			return t, false
		}
		if at = t.end; strings.HasPrefix(t.code, "}") {
			if depth--; depth == 0 {
				return t, true
			}
		}
		if strings.HasSuffix(t.code, "{") {
			depth++
		}
	}
	f.problems.Add(f.text.Errorf(open.start, open.end, "blocks are nested more than %d deep", maxNesting))
	return tag{}, false
}

// writeLoop repeats a block for each item of a list that the user gave, which is how Vue CLI
// projects add files from a CDN. It returns the offset after the loop.
func (f *filler) writeLoop(open tag, to int, loop []string, values Values) int {
	variable, overItems, name := loop[1], loop[2] == "of", loop[3]
	items, _ := f.evaluate(open, name, values).([]any)
	if !overItems {
		variable = name + "[" + variable + "]"
	}
	end, ok := f.closer(open, to)
	if !ok {
		return to
	}
	inner := Values{Named: map[string]any{}, Env: values.Env}
	maps.Copy(inner.Named, values.Named)
	for _, item := range items {
		inner.Named[variable] = item
		f.fillRange(open.end, end.start, inner)
	}
	return end.end
}

// writeChoice writes the first branch of an if whose condition holds, and returns the offset after the last.
func (f *filler) writeChoice(open tag, to int, values Values) int {
	for chosen := false; open.code != "}"; {
		branch := pattern().branch.FindStringSubmatch(open.code)
		if branch == nil {
			f.refuse(open)
			break
		}
		end, ok := f.closer(open, to)
		if !ok {
			return to
		}
		if !chosen && (branch[1] == "" || isTruthy(f.evaluate(open, branch[1], values))) {
			f.fillRange(open.end, end.start, values)
			chosen = true
		}
		open = end
	}
	return open.end
}
