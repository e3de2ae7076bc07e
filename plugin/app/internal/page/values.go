package page

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/web"
)

// Values are what a page's template can name.
type Values struct {
	// Named maps a dotted name, such as "htmlWebpackPlugin.options.title", to a JSON value or to Markup.
	Named map[string]any
	// Env holds the variables, for %NAME%, <%= NAME %> and <%= process.env.NAME %>.
	Env map[string]string
	// Require, if set, returns the URL of the file that <%= require("./a.png") %> names.
	Require func(request string) (string, error)
}

// Markup is a value that is written into the page as it is.
type Markup string

// In a template, a value is nil, a bool, a float64, a text, a []any, a map[string]any, or one of these.
type (
	// A namespace is an object of which only some properties are known. To read another is an error.
	namespace map[string]any
	// A missing value stands for an expression that cannot be worked out, and holds its code.
	missing string
	// A function is one that the template defines, or one that is built in.
	function func(arguments ...any) any
	// A builtTag is an item of htmlWebpackPlugin.tags. It has properties, and is written as its HTML.
	builtTag struct {
		html       string
		properties map[string]any
	}
)

// A text is a string that remembers which of its parts the page's author wrote. Only those are markup.
type text []piece

type piece struct {
	content  string
	isMarkup bool
}

func plain(content string) text  { return text{{content, false}} }
func markup(content string) text { return text{{content, true}} }

func (t text) String() string {
	var joined strings.Builder
	for _, p := range t {
		joined.WriteString(p.content)
	}
	return joined.String()
}

// globals returns the names that a template sees, given the files that it is to load.
func (v Values) globals(entry web.Entry, scriptsInBody bool) namespace {
	env := map[string]any{}
	for name, value := range v.Env {
		env[name] = value
	}
	all := namespace{"undefined": nil, "process": namespace{"env": env}}
	maps.Copy(all, env)

	var head, body []any
	for _, url := range entry.Styles {
		head = append(head, newTag(web.Entry{Styles: []string{url}}, "link", map[string]any{"rel": "stylesheet", "href": url}))
	}
	for _, url := range entry.Scripts {
		body = append(body, newTag(web.Entry{Scripts: []string{url}}, "script", map[string]any{"defer": true, "src": url}))
	}
	if !scriptsInBody {
		head = append(body, head...)
		body = nil
	}
	all.set("htmlWebpackPlugin.tags", map[string]any{"headTags": head, "bodyTags": body})
	all.set("htmlWebpackPlugin.files", map[string]any{"js": listOf(entry.Scripts), "css": listOf(entry.Styles), "chunks": chunksOf(entry)})
	for _, name := range slices.Sorted(maps.Keys(v.Named)) {
		all.set(name, v.Named[name])
	}
	return all
}

func newTag(only web.Entry, name string, attributes map[string]any) builtTag {
	return builtTag{string(only.Tags("")), map[string]any{"tagName": name, "attributes": attributes, "voidTag": name == "link"}}
}

func listOf(urls []string) []any {
	list := make([]any, len(urls))
	for i, url := range urls {
		list[i] = url
	}
	return list
}

// chunksOf returns htmlWebpackPlugin.files.chunks, which the plugin had until version 4.
func chunksOf(entry web.Entry) []any {
	var chunks []any
	for _, url := range entry.Scripts {
		chunks = append(chunks, map[string]any{"entry": url})
	}
	return chunks
}

// set adds a value under a dotted name. It changes no object that the user gave.
func (n namespace) set(name string, value any) {
	first, rest, isDotted := strings.Cut(name, ".")
	if !isDotted {
		n[name] = value
		return
	}
	switch parent := n[first].(type) {
	case namespace:
		parent.set(rest, value)
	case map[string]any:
		n[first] = maps.Clone(parent)
		namespace(n[first].(map[string]any)).set(rest, value)
	default:
		n[first] = namespace{}
		n.set(name, value)
	}
}

// adopt turns a value that was given into one of a template's.
func adopt(value any) any {
	switch v := value.(type) {
	case string:
		return plain(v)
	case Markup:
		return markup(string(v))
	case int:
		return float64(v)
	case []string:
		return listOf(v)
	}
	return value
}

func isTruthy(value any) bool {
	switch v := value.(type) {
	case nil, missing:
		return false
	case bool:
		return v
	case float64:
		return v != 0
	case text:
		return v.String() != ""
	}
	return true
}

// toText returns what a value writes. Lists and objects write JSON, which a script can use.
func toText(value any) text {
	switch v := adopt(value).(type) {
	case nil, missing, function:
		return nil
	case text:
		return v
	case float64:
		return plain(strconv.FormatFloat(v, 'f', -1, 64))
	case builtTag:
		return markup(v.html)
	case []any:
		if !slices.ContainsFunc(v, func(item any) bool { _, isTag := item.(builtTag); return !isTag }) && (v == nil || len(v) > 0) {
			return join(v, nil)
		}
	}
	return toJSON(value)
}

func join(items []any, separator text) text {
	var joined text
	for i, item := range items {
		if i > 0 {
			joined = append(joined, separator...)
		}
		joined = append(joined, toText(item)...)
	}
	return joined
}

func toJSON(value any) text {
	encoded, _ := json.Marshal(value) // a function gives nothing, as in JavaScript
	return plain(string(encoded))
}

// MarshalJSON gives the text as one string.
func (t text) MarshalJSON() ([]byte, error) { return json.Marshal(t.String()) }
