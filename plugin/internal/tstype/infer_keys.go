package tstype

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
)

var errNotKeys = errors.New("it is not a list of names that Vue can read")

// keysOf returns the strings that a type such as "a" | "b" lists.
func (n *Inferrer) keysOf(t Expr) (keys []string, err error) {
	form, size := t.form()
	if !n.enter(size) {
		return nil, fail(t, errCircular)
	}
	defer n.leave()
	switch value, isString := t.StringValue(t.From); {
	case form == literalForm && isString:
		return []string{value}, nil
	case form == literalForm && t.Type(t.From) == syntax.TemplateStartToken:
		return n.templateKeys(t)
	case form == unionForm:
		for part := range t.split(syntax.BitOrToken) {
			more, err := n.keysOf(part)
			if err != nil {
				return nil, err
			}
			n.budget -= len(more)
			keys = append(keys, more...)
		}
		return keys, nil
	case form != referenceForm || t.Text(t.From) == "typeof" || t.Text(t.From) == "import":
		return nil, fail(t, errNotKeys)
	}
	switch found, err := n.resolve(t); {
	case err != nil:
		return n.builtInKeys(t)
	case found.isKey:
		return []string{found.key}, nil
	case found.Len() > 0:
		return n.keysOf(found.Expr)
	}
	return nil, fail(t, errNotKeys)
}

func (n *Inferrer) templateKeys(t Expr) ([]string, error) {
	keys := []string{""}
	for i := t.From; ; {
		text := t.Text(i)[1:]
		if t.Type(i) == syntax.TemplateEndToken {
			return combine(keys, []string{strings.TrimSuffix(text, "`")}), nil
		}
		end := t.Find(js.Range{From: i + 1, To: t.List[t.From].Match}, syntax.TemplateMiddleToken)
		parts, err := n.keysOf(t.between(i+1, end))
		if err != nil {
			return nil, err
		}
		keys = combine(keys, []string{strings.TrimSuffix(text, "${")})
		n.budget -= size(keys)*len(parts) + size(parts)*len(keys)
		if n.budget < 0 {
			return nil, fail(t, errNotKeys)
		}
		keys = combine(keys, parts)
		i = end
	}
}

// size measures keys in steps of the budget.
func size(keys []string) (steps int) {
	for _, key := range keys {
		steps += 1 + len(key)/16
	}
	return steps
}

// combine returns each start joined to each end.
func combine(starts, ends []string) []string {
	all := make([]string, 0, len(starts)*len(ends))
	for _, start := range starts {
		for _, end := range ends {
			all = append(all, start+end)
		}
	}
	return all
}

var changesOfCase = map[string]func(string) string{
	"Uppercase":    strings.ToUpper,
	"Lowercase":    strings.ToLower,
	"Capitalize":   func(s string) string { return changeFirst(s, strings.ToUpper) },
	"Uncapitalize": func(s string) string { return changeFirst(s, strings.ToLower) },
}

func changeFirst(s string, change func(string) string) string {
	_, size := utf8.DecodeRuneInString(s)
	return change(s[:size]) + s[size:]
}

func (n *Inferrer) builtInKeys(t Expr) ([]string, error) {
	switch name, arguments := t.Text(t.From), t.arguments(); {
	case name == "Extract" && len(arguments) == 2:
		return n.keysOf(arguments[1])
	case name == "Exclude" && len(arguments) == 2:
		unwanted, err := n.keysOf(arguments[1])
		if err != nil {
			return nil, err
		}
		excluded := setOf(unwanted)
		keys, err := n.keysOf(arguments[0])
		return slices.DeleteFunc(keys, func(key string) bool { return excluded[key] }), err
	case changesOfCase[name] != nil && len(arguments) == 1:
		keys, err := n.keysOf(arguments[0])
		for i, key := range keys {
			keys[i] = changesOfCase[name](key)
		}
		return keys, err
	}
	return nil, fail(t, errNotKeys)
}
