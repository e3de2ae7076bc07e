// Package web holds what the builder, the development server and package static must agree on
// about HTML and HTTP. It imports nothing that needs esbuild.
package web

import (
	"html"
	"html/template"
	"strings"
)

// An Entry holds the URLs of the files that start one entry of an application.
type Entry struct {
	Scripts  []string `json:"scripts"`
	Styles   []string `json:"styles"`
	Preloads []string `json:"preloads,omitempty"`
}

// Tags returns the HTML that loads the entry. Each tag carries the nonce, unless it is empty.
func (e Entry) Tags(nonce string) template.HTML {
	if nonce != "" {
		nonce = ` nonce="` + html.EscapeString(nonce) + `"`
	}
	var out strings.Builder
	for _, url := range e.Scripts {
		out.WriteString(`<script defer src="` + html.EscapeString(url) + `"` + nonce + `></script>`)
	}
	for _, url := range e.Styles {
		out.WriteString(`<link rel="stylesheet" href="` + html.EscapeString(url) + `"` + nonce + `>`)
	}
	for _, url := range e.Preloads {
		kind := "script"
		if strings.HasSuffix(url, ".css") {
			kind = "style"
		}
		out.WriteString(`<link rel="preload" as="` + kind + `" href="` + html.EscapeString(url) + `"` + nonce + `>`)
	}
	return template.HTML(out.String())
}
