package page

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

var values = Values{
	Named: map[string]any{"title": `a<b>&"c'`, "cdn": map[string]any{"js": []any{"1.js", "2.js"}}},
	Env:   map[string]string{"BASE_URL": "/x/", "VITE_END": "</script>'", "VITE_TWO": "a b='c'", "VITE_EMPTY": ""},
}

// render writes ^ for the tags of the built files, and marks each reference with its kind.
func render(text string) (string, error) {
	p, err := Parse(source.NewFile("index.html", text), values)
	if err != nil {
		return "", err
	}
	for _, r := range p.References {
		p.Replace(r, []string{"asset", "sheet", "separate", "module", "inline"}[r.Kind]+":", r.URL)
	}
	entry := web.Entry{Scripts: []string{"//a.js"}, Styles: []string{"//a.css"}}
	html, err := p.HTML(entry)
	html = strings.ReplaceAll(html, string(entry.Tags("")), "^")
	html = strings.ReplaceAll(html, string(web.Entry{Scripts: entry.Scripts}.Tags("")), "SCRIPT")
	return strings.ReplaceAll(html, string(web.Entry{Styles: entry.Styles}.Tags("")), "STYLE"), err
}

func TestRender(t *testing.T) {
	for text, want := range map[string]string{
		"<HEAD>\r\n<!-- </head> --></HEAD >":                                                                                                       "<HEAD>\r\n<!-- </head> -->^</HEAD >",
		`<meta content="{{ index . "></head>" }}"><BODY a=b>`:                                                                                      `<meta content="{{ index . "></head>" }}">^<BODY a=b>`,
		`<script>a = "</head>"</script></head>`:                                                                                                    `<script>a = "</head>"</script>^</head>`,
		`<title><%= title %></title>`:                                                                                                              `<title>a&lt;b&gt;&amp;&#34;c&#39;</title>^`,
		`<a href="<%=BASE_URL%>a<%= process.env.NONE %>">`:                                                                                         `<a href="/x/a">^`,
		`<script>a = '%VITE_END%'; b = <%= cdn.js %></script>`:                                                                                     `<script>a = '\u003c/script>\u0027'; b = ["1.js","2.js"]</script>^`,
		`<% if (BASE_URL === '/x/') { %>a<% if (!cdn.css) { %>b<% } %><% }else { %><%= none %><% } %>.`:                                            `ab.^`,
		`<% if (process.env.NONE) { %>a<% } else if (cdn.js.length != 2) { %>b<% } else { %>c<% } %>`:                                              `c^`,
		`<%= process.env.NONE || (cdn.js && BASE_URL + 'v' + 1) %> <%= cdn.css ? 'a' : "b" %>`:                                                     `/x/v1 b^`,
		`<a b=%VITE_TWO% c=%VITE_EMPTY% d>`:                                                                                                        `<a b=a&#32;b&#61;&#39;c&#39; c="" d>^`,
		`<a onclick="f('%VITE_TWO%')" style="a:'%VITE_TWO%'">`:                                                                                     `<a onclick="f('a b=\u0027c\u0027')" style="a:'a b=\27 c\27 '">^`,
		"<script>// it's\na = /'/; b = <%= JSON.stringify(VITE_END) %></script>":                                                                   "<script>// it's\na = /'/; b = \"\\u003c/script\\u003e'\"</script>^",
		`<script type="text/template">%VITE_END%</script>`:                                                                                         `<script type="text/template">&lt;/script&gt;&#39;</script>^`,
		`<%= title ? '<b>' + VITE_END + '</b>' : '' %><%- '<i>' %>`:                                                                                `<b>&lt;/script&gt;&#39;</b>&lt;i&gt;^`,
		`<% for (var i = 0; i < cdn.js.length; i++) { %><%= cdn.js[i] %><% } %><%= typeof none %>`:                                                 `1.js2.jsundefined^`,
		`<%= htmlWebpackPlugin.tags.headTags %></head>`:                                                                                            `^</head>`,
		`<% _.each(htmlWebpackPlugin.tags.headTags, function (t) { %><%= t %><% }) %></head>{{if A}}<%= htmlWebpackPlugin.tags.bodyTags %>{{end}}`: `STYLE</head>{{if A}}SCRIPT{{end}}`,
		`</head><%= htmlWebpackPlugin.tags.headTags.filter(t => t.tagName === 'script').join('') %>`:                                               `STYLE</head>SCRIPT`,
		"</head><img src=b><%= htmlWebpackPlugin.files.js.map(f => `<script src=\"${f}\"></script>`).join('') %><img src=c>":                       `STYLE</head><img src=asset:b><script src="//a.js"></script><img src=asset:c>`,
		`<img srcset="a 1x,b, //c 2x"><meta property="og:image" content="d"><meta name=e content=f><img vite-ignore src=g>`:                        `<img srcset="asset:a 1x,asset:b, //c 2x"><meta property="og:image" content="asset:d"><meta name=e content=f><img vite-ignore src=g>^`,
		`<style>@import "a";p{b:url('c d')}</style><p style="b:url(&quot;e&quot;)"><link rel=stylesheet media=print href=f>`:                       `<style>@import url(separate:a);p{b:url(asset:c%20d)}</style><p style="b:url(asset:e)"><link rel=stylesheet media=print href=separate:f>^`,
		`100%NONE% 5%`: `100%NONE% 5%^`,
		`<% for (var i in cdn && cdn.js) { %>[<%= cdn.js[i] %>]<% } %>.`: `[1.js][2.js].^`,
		`<% const f = () => { for (;;) return "😀".length } %><%= f() %>`: `2^`,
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
		"<%= title.big() %>":                  "index.html:1:0: the page uses title.big(), which has no value",
		"<%= a + b %>":                        "index.html:1:0: the page uses a, which has no value\nindex.html:1:0: the page uses b, which has no value",
		"<% for (var i in list) { %>a<% } %>": "index.html:1:0: the page uses list, which has no value",
		"<% for (var i in cdn.js) { %>":       "index.html:1:0: a block has no <% } %> to end it",
		"<% for (;true;) {} %>":               "index.html:1:0: the page's template does not come to an end",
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
		if got, _ := p.HTML(web.Entry{}); got != text && !strings.Contains(text, "%") {
			t.Errorf("the page became %q", got)
		}
		for _, r := range p.References {
			if r.Kind == Asset || r.Kind == SeparateStylesheet {
				p.Replace(r, "/", "a")
			} else {
				p.Remove(r)
			}
		}
		_, _ = p.HTML(web.Entry{Scripts: []string{"a.js"}}) // it must not panic
	})
}
