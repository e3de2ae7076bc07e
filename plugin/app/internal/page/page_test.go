package page

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
)

var values = Values{
	Named: map[string]any{"title": `a<b>&"c'`, "cdn": map[string]any{"js": []any{"1.js", "2.js"}}},
	Env:   map[string]string{"BASE_URL": "/x/", "VITE_END": "</script>'"},
}

// render marks where the tags go with ^, and each reference with its kind.
func render(text string) (string, error) {
	p, err := Parse(source.NewFile("index.html", text), values)
	if err != nil {
		return "", err
	}
	var edits []source.Edit
	for _, r := range p.References {
		edits = append(edits, r.Replace([]string{"asset", "sheet", "module", "inline"}[r.Kind]+":"+r.URL))
	}
	return p.Render(edits, "^"), nil
}

func TestRender(t *testing.T) {
	for text, want := range map[string]string{
		"<HEAD>\r\n<!-- </head> --></HEAD >":                                                            "<HEAD>\r\n<!-- </head> -->^</HEAD >",
		`<meta content="{{ index . "></head>" }}"><BODY a=b>`:                                           `<meta content="{{ index . "></head>" }}">^<BODY a=b>`,
		`<script>a = "</head>"</script></head>`:                                                         `<script>a = "</head>"</script>^</head>`,
		`<title><%= title %></title>`:                                                                   `<title>a&lt;b&gt;&amp;&#34;c&#39;</title>^`,
		`<a href="<%=BASE_URL%>a<%= process.env.NONE %>">`:                                              `<a href="/x/a">^`,
		`<script>a = '%VITE_END%'; b = <%= cdn.js %></script>`:                                          `<script>a = '<\/script>\''; b = ["1.js","2.js"]</script>^`,
		`<% if (BASE_URL === '/x/') { %>a<% if (!cdn.css) { %>b<% } %><% }else { %><%= none %><% } %>.`: `ab.^`,
		`<% if (process.env.NONE) { %>a<% } else if (cdn.js.length != 2) { %>b<% } else { %>c<% } %>`:   `c^`,
		`<%= process.env.NONE || (cdn.js && BASE_URL + 'v' + 1) %> <%= cdn.css ? 'a' : "b" %>`:          `/x/v1 b^`,
		`100%NONE% 5%`: `100%NONE% 5%^`,
		`<% for (var i in cdn && cdn.js) { %>[<%= cdn.js[i] %>]<% } %>.`: `[1.js][2.js].^`,
		`<% for (const s of cdn.css) { %><%= s %><% } %>.`:               `.^`,
		`<script SRC = main.js type='module'></script>`:                  `<script SRC = module:main.js type='module'></script>^`,
		`<script type="module">a()</script>`:                             `<script type="module">inline:</script>^`,
		`<link rel=stylesheet href="a&amp;b.css"/><img src=/c>`:          `<link rel=stylesheet href="sheet:a&amp;b.css"/><img src=asset:/c>^`,
		`<img src="{{.A}}/b"><img src=//a/b><img src="data:,a">`:         `<img src="{{.A}}/b"><img src=//a/b><img src="data:,a">^`,
	} {
		if got, err := render(text); err != nil || got != want {
			t.Errorf("%q: %v\n got %q\nwant %q", text, err, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"\n <% if (a) { %>b<% } %>":           "index.html:2:1: the page uses a, which has no value",
		"<% run() %>":                         "index.html:1:0: code in the page is not run",
		"<%= title.trim() %>":                 "index.html:1:0: the page uses title.trim(), which has no value",
		"<%= a + b %>":                        "index.html:1:0: the page uses a, which has no value",
		"<% for (var i in list) { %>a<% } %>": "index.html:1:0: the page uses list, which has no value",
		"<% for (var i in cdn.js) { %>":       "index.html:1:0: the block has no <% } %>",
		"a <%= title":                         `index.html:1:2: "<%" is never closed`,
	} {
		if _, err := render(text); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<head><link href=a rel="stylesheet">{{ "b" }}<script type=module src='c'></script></head><%= title %>`)
	f.Add(`<% if (title === 'a' || !cdn.js) { %>a<% } else { %><%= title ? 1 : 'b' + 2 %><% } %>`)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(&source.File{Content: text}, values)
		if err != nil {
			return
		}
		var edits []source.Edit
		for _, r := range p.References {
			if r.Kind == Asset {
				edits = append(edits, r.Replace("a"))
			} else {
				edits = append(edits, r.Remove())
			}
		}
		p.Render(edits, "")
		if got := p.Render(nil, ""); got != text && !strings.Contains(text, "%") {
			t.Errorf("the page became %q", got)
		}
	})
}
