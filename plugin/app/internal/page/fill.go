package page

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"sync"

	nethtml "golang.org/x/net/html"

	"github.com/esvue/esvue/internal/source"
)

// Values are what a page's template can name.
type Values struct {
	// Named maps a dotted name, such as "htmlWebpackPlugin.options.title", to a JSON value.
	Named map[string]any
	// Env holds the variables, for %NAME%, <%= NAME %> and <%= process.env.NAME %>.
	Env map[string]string
}

// lookup returns the value of a dotted name, which may lead into a named object.
func (v Values) lookup(name string) (any, bool) {
	if value, ok := v.Named[name]; ok {
		return value, true
	}
	key, explicit := strings.CutPrefix(name, "process.env.")
	if value, ok := v.Env[key]; ok {
		return value, true
	} else if explicit && pattern().name.MatchString(key) || name == "undefined" {
		return nil, true
	}
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && pattern().name.MatchString(name[dot+1:]) {
		if parent, ok := v.lookup(name[:dot]); ok {
			if list, isList := parent.([]any); isList && name[dot+1:] == "length" {
				return float64(len(list)), true
			}
			object, _ := parent.(map[string]any)
			return object[name[dot+1:]], true
		}
	}
	return nil, false
}

type patterns struct{ name, loop, branch, env *regexp.Regexp }

var pattern = sync.OnceValue(func() patterns {
	return patterns{
		name:   regexp.MustCompile(`^[\w$]+$`),
		loop:   regexp.MustCompile(`^for\s*\(\s*(?:var|let|const)\s+(\w+)\s+(in|of)\s+(?:[\w.]+\s*&&\s*)*([\w.]+)\s*\)\s*\{$`),
		branch: regexp.MustCompile(`(?s)^(?:(?:\}\s*else\s+)?if\s*\((.+)\)|\}\s*else)\s*\{$`),
		env:    regexp.MustCompile(`%[A-Z][A-Za-z0-9_]*%`),
	}
})

// A filler replaces a page's template tags.
type filler struct {
	text     source.Text
	contexts []context // for each byte
	out      source.Buffer
	problems source.Diagnostics
}

// A context says how a value must be escaped to stay text.
type context uint8

const (
	inMarkup context = iota
	inCode           // a script or a style element
	inString         // a string in such an element
)

func fill(text source.Text, values Values) (source.Text, error) {
	if !strings.Contains(text.Code, "%") {
		return text, nil
	}
	f := filler{text: text, contexts: contextsOf(mask(mask(text.Code, "<%", "%>"), "{{", "}}"))}
	f.fillRange(0, len(text.Code), values)
	return f.out.Text(), f.problems.Err()
}

func contextsOf(text string) []context {
	contexts := make([]context, len(text))
	var previous token
	for _, t := range tokenize(text) {
		if t.kind == nethtml.TextToken && previous.kind == nethtml.StartTagToken && (previous.name == "script" || previous.name == "style") {
			var quote byte
			for i := t.start; i < t.end; i++ {
				switch c := text[i]; {
				case c == '\n' && quote != '`', c == quote && text[i-1] != '\\':
					quote = 0
				case quote == 0 && (c == '"' || c == '\'' || c == '`'):
					quote = c
				}
				if contexts[i] = inCode; quote != 0 {
					contexts[i] = inString
				}
			}
		}
		previous = t
	}
	return contexts
}

// nextTag finds the next <% %> in a range. If there is none, the tag is empty and at the range's end.
func (f *filler) nextTag(from, to int) (tag, bool) {
	before, after, found := strings.Cut(f.text.Code[from:to], "<%")
	if !found {
		return tag{start: to, end: to}, false
	}
	start := from + len(before)
	code, _, found := strings.Cut(after, "%>")
	if !found {
		f.problems.Add(f.text.Errorf(start, start+2, `"<%%" is never closed`))
		return tag{start: to, end: to}, false
	}
	return tag{start, start + len(code) + 4, strings.TrimSpace(code)}, true
}

func (f *filler) fillRange(from, to int, values Values) {
	for !f.problems.Full() {
		t, ok := f.nextTag(from, to)
		if f.copyWithEnv(from, t.start, values.Env); !ok {
			return
		}
		from = t.end
		if strings.HasPrefix(t.code, "=") || strings.HasPrefix(t.code, "-") {
			f.writeValue(t, values)
		} else if loop := pattern().loop.FindStringSubmatch(t.code); loop != nil {
			from = f.writeLoop(t, to, loop, values)
		} else if strings.HasPrefix(t.code, "if") {
			from = f.writeChoice(t, to, values)
		} else if !strings.HasPrefix(t.code, "}") || len(f.problems) == 0 {
			f.refuse(t)
		}
	}
}

func (f *filler) refuse(t tag) {
	f.problems.Add(f.text.Errorf(t.start, t.end, "code in the page is not run").
		WithHint(`Only values, if and for are understood. Work the result out beforehand, and give it under "html" in esvue.json.`))
}

// copyWithEnv copies a range, filling in Vite's %NAME%.
func (f *filler) copyWithEnv(from, to int, env map[string]string) {
	at := from
	for _, match := range pattern().env.FindAllStringIndex(f.text.Code[from:to], -1) {
		start, end := from+match[0], from+match[1]
		if value, ok := env[f.text.Code[start+1:end-1]]; ok {
			f.out.Copy(f.text, at, start)
			f.write(start, value)
			at = end
		}
	}
	f.out.Copy(f.text, at, to)
}

func (f *filler) evaluate(t tag, code string, values Values) any {
	value, unknown := values.evaluate(code)
	if unknown != "" {
		f.problems.Add(f.text.Errorf(t.start, t.end, "the page uses %s, which has no value", unknown).
			WithHint(`Give the value in esvue.json: "html": {` + source.Quote(unknown) + `: ...}`))
	}
	return value
}

func (f *filler) writeValue(t tag, values Values) {
	switch value := f.evaluate(t, strings.TrimSpace(t.code[1:]), values).(type) {
	case nil:
	case string:
		f.write(t.start, value)
	default:
		encoded, err := json.Marshal(value)
		f.problems.Add(err)
		f.write(t.start, string(encoded))
	}
}

func (f *filler) write(at int, value string) {
	switch f.contexts[at] {
	case inMarkup:
		value = html.EscapeString(value)
	case inString:
		value = strings.NewReplacer("'", `\'`, "`", "\\`", "${", `\${`).Replace(string(source.AppendEscaped(nil, value)))
		fallthrough
	case inCode:
		value = strings.NewReplacer("</", `<\/`, "<!--", `<\!--`).Replace(value)
	}
	f.out.WriteFor(f.text, at, value)
}
