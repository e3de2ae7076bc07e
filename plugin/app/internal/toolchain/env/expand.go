package env

import (
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// maxValue bounds expansion, which can double a value's size with each line.
const maxValue = 1 << 20

// An expander replaces $NAME, ${NAME}, ${NAME:-default} and ${NAME:+alternative} in values.
type expander struct {
	files map[string]variable
	done  map[string]string
	// failed remembers faults, because many variables may lead to one that takes long to find.
	failed map[string]error
}

func (e *expander) value(key string, depth int) (string, error) {
	v, inFile := e.files[key]
	if value, ok := e.done[key]; ok || !inFile {
		return value, nil
	}
	if err := e.failed[key]; err != nil {
		return "", err
	}
	value, err := e.expand(v, v.value, depth)
	if err != nil {
		e.failed[key] = err
		return "", err
	}
	e.done[key] = value
	return value, nil
}

func (e *expander) expand(v variable, text string, depth int) (string, error) {
	if depth > source.MaxDepth {
		return "", errorf(v.file, v.at, "%s is defined in terms of itself", v.key)
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		if !found {
			return out.String() + text, nil
		}
		name, choice, rest := reference(after)
		if literal, escaped := strings.CutSuffix(before, `\`); escaped || name == "" {
			out.WriteString(literal + "$")
			text = after
			continue
		}
		var value string
		var err error
		if name != v.key { // KEY=${KEY:-default} means the process's KEY, which is unset
			value, err = e.value(name, depth+1)
		}
		alternative, isAlternative := strings.CutPrefix(choice, "+")
		switch {
		case err != nil:
		case isAlternative && value != "":
			value, err = e.expand(v, alternative, depth+1)
		case !isAlternative && value == "":
			value, err = e.expand(v, strings.TrimPrefix(choice, "-"), depth+1)
		}
		if err != nil {
			return "", err
		}
		out.WriteString(before + value)
		text = rest
		if out.Len() > maxValue {
			return "", errorf(v.file, v.at, "%s expands to more than %d MiB", v.key, maxValue>>20)
		}
	}
}

// reference reads what follows a "$". The name is empty if that is no reference.
// The choice is "-default", "+alternative" or empty.
func reference(s string) (name, choice, rest string) {
	s, braced := strings.CutPrefix(s, "{")
	rest = strings.TrimLeft(s, nameBytes)
	name = s[:len(s)-len(rest)]
	if name == "" || name[0] <= '9' {
		return "", "", ""
	}
	if !braced {
		return name, "", rest
	}
	const maxChoice = 4096
	open := 1
	for i := range min(len(rest), maxChoice) {
		switch rest[i] {
		case '{':
			open++
		case '}':
			open--
		}
		if open == 0 {
			return name, strings.TrimPrefix(rest[:i], ":"), rest[i+1:]
		}
	}
	return "", "", ""
}
