package page

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

// maxSteps bounds the work of a template, whose loops and functions could otherwise go on for ever.
const maxSteps = 1 << 20

const codeHint = `Values, if, for and list methods are understood. Work the result out beforehand, and give it under "html" in esvue.json.`

// A tag is a <% %> in the page, with the HTML before it. The last one is empty, and ends the page.
type tag struct {
	before, start, end int
	code               string
}

// A filler runs a page as the lodash template that html-webpack-plugin takes it for.
type filler struct {
	Values
	text source.Text
	tags []tag

	current  int // the tag that is running
	steps    int
	depth    int // of calls
	out      source.Buffer
	holes    []hole
	problems source.Diagnostics
}

// A hole is one byte of the output that a value takes the place of. The value is escaped
// once the whole page is written, because only the HTML around it tells how.
type hole struct {
	at    int
	value string
}

// fill returns a page with its template run and its variables filled in.
func fill(text source.Text, values Values, entry web.Entry) (source.Text, error) {
	if !strings.Contains(text.Code, "%") {
		return text, nil
	}
	f := filler{Values: values, text: text}
	program, err := f.compile()
	if err != nil {
		return text, err
	}
	globals := values.globals(entry, strings.Contains(text.Code, "bodyTags"))
	f.addBuiltins(globals)
	f.runBlock(program.List, &scope{names: globals})
	if len(f.problems) > 0 {
		return text, f.problems.Err()
	}
	filled := f.out.Text()
	return filled.Edit(escapeHoles(filled.Code, f.holes)), nil
}

// compile turns the page into a program, in which calls of __html and __value write the output.
func (f *filler) compile() (*syntax.AST, error) {
	var program strings.Builder
	var lastLines []int // of each tag in the program
	lines := 0
	for at := 0; ; {
		t, err := f.nextTag(at)
		if err != nil {
			return nil, err
		}
		code := fmt.Sprintf("__html(%d);%s\n", len(f.tags), f.statement(t))
		program.WriteString(code)
		lines += strings.Count(code, "\n")
		lastLines = append(lastLines, lines)
		f.tags = append(f.tags, t)
		if t.start == t.end {
			break
		}
		at = t.end
	}
	tree, err := syntax.Parse(parse.NewInputString(program.String()), syntax.Options{})
	fault, isFault := errors.AsType[*parse.Error](err)
	if !isFault {
		return tree, err
	}
	for i, t := range f.tags[:len(f.tags)-1] {
		if fault.Line <= lastLines[i] {
			return nil, f.text.Errorf(t.start, t.end, "%s", fault.Message)
		}
	}
	last := f.tags[max(len(f.tags)-2, 0)]
	return nil, f.text.Errorf(last.start, last.end, "a block has no <%% } %%> to end it")
}

func (f *filler) nextTag(from int) (tag, error) {
	before, after, found := strings.Cut(f.text.Code[from:], "<%")
	start := from + len(before)
	if !found {
		return tag{from, start, start, ""}, nil
	}
	code, _, found := strings.Cut(after, "%>")
	if !found {
		return tag{}, f.text.Errorf(start, start+len("<%"), `"<%%" is never closed`)
	}
	return tag{from, start, start + len("<%%>") + len(code), strings.TrimSpace(code)}, nil
}

func (f *filler) statement(t tag) string {
	if !strings.HasPrefix(t.code, "=") && !strings.HasPrefix(t.code, "-") {
		return t.code
	}
	expression := strings.TrimSuffix(strings.TrimSpace(t.code[1:]), ";")
	if _, isGiven := f.Named[expression]; isGiven {
		expression = "__given(" + source.Quote(expression) + ")"
	}
	return fmt.Sprintf("__value((%s\n),%t);", expression, t.code[0] == '-')
}

var variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[A-Za-z_][A-Za-z0-9_]*%`) })

// writeHTML copies the HTML before a tag, and fills in Vite's %NAME%.
func (f *filler) writeHTML(index int) {
	f.current = index
	t := f.tags[index]
	f.spend((t.start - t.before) / 64)
	at := t.before
	for _, match := range variablePattern().FindAllStringIndex(f.text.Code[t.before:t.start], -1) {
		start, end := t.before+match[0], t.before+match[1]
		if value, ok := f.Env[f.text.Code[start+1:end-1]]; ok {
			f.out.Copy(f.text, at, start)
			f.write(start, plain(value))
			at = end
		}
	}
	f.out.Copy(f.text, at, t.start)
}

// write adds a value that stands at an offset in the page.
func (f *filler) write(at int, value text) {
	for _, p := range value {
		f.spend(len(p.content) / 64)
		if p.isMarkup {
			f.out.WriteFor(f.text, at, p.content)
			continue
		}
		f.holes = append(f.holes, hole{f.out.Len(), p.content})
		f.out.WriteFor(f.text, at, "_")
	}
}

// spend counts work, and reports whether the template may go on.
func (f *filler) spend(steps int) bool {
	if f.steps <= maxSteps && f.steps+steps > maxSteps {
		f.fail("the page's template does not come to an end", "")
	}
	f.steps += steps
	return f.steps <= maxSteps
}

func (f *filler) fail(message, hint string) {
	t := f.tags[f.current]
	f.problems.Add(f.text.Errorf(t.start, t.end, "%s", message).WithHint(hint))
}

// known reports a value that is missing, and returns nil in its place.
func (f *filler) known(value any) any {
	code, isMissing := value.(missing)
	if !isMissing {
		return value
	}
	f.fail(fmt.Sprintf("the page uses %s, which has no value", code), `Give the value in esvue.json: "html": {`+source.Quote(string(code))+`: ...}`)
	return nil
}
