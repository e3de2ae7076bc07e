package env

import (
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// maxValue bounds expansion, which can double a value's size with each line.
const maxValue = 1 << 20

// An expander replaces $NAME, ${NAME} and ${NAME:-default} in values.
type expander struct {
	files map[string]variable
	done  map[string]string
}

func (e *expander) value(key string, depth int) (string, error) {
	v, inFile := e.files[key]
	if value, ok := e.done[key]; ok || !inFile {
		return value, nil
	}
	value, err := e.expand(v, v.value, depth)
	if err == nil {
		e.done[key] = value
	}
	return value, err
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
		name, fallback, rest := reference(after)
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
		if value == "" && err == nil {
			value, err = e.expand(v, fallback, depth+1)
		}
		if err != nil {
			return "", err
		}
		out.WriteString(before + value)
		if text = rest; out.Len() > maxValue {
			return "", errorf(v.file, v.at, "%s expands to more than %d MiB", v.key, maxValue>>20)
		}
	}
}

// reference reads what follows a "$". The name is empty if that is no reference.
func reference(s string) (name, fallback, rest string) {
	s, braced := strings.CutPrefix(s, "{")
	rest = strings.TrimLeft(s, nameBytes)
	name = s[:len(s)-len(rest)]
	if name == "" || name[0] <= '9' {
		return "", "", ""
	}
	if !braced {
		return name, "", rest
	}
	const maxFallback = 4096
	open := 1
	for i := range min(len(rest), maxFallback) {
		switch rest[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return name, strings.TrimPrefix(strings.TrimPrefix(rest[:i], ":"), "-"), rest[i+1:]
			}
		}
	}
	return "", "", ""
}
