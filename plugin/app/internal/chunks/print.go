package chunks

import (
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/chunks/sourcemaps"
	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

// A printer writes scopes, and moves their source mappings along.
type printer struct {
	*program
	out      []byte
	mappings []source.Mapping
	notices  []string

	module  *module
	done    int              // how much of the module's code has been dealt with
	pending []source.Mapping // of the rest
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *printer) printScope(s *scope) {
	names := s.name(p.options.MinifyIdentifiers)
	loader := names.loader.name
	var helpers, imports, declared, exports []string
	for _, symbol := range names.all {
		switch owner := symbol.owner; {
		case owner == nil || owner.key == "":
		case symbol.imported && owner.module == p.helpers: // these are needed at once
			helpers = append(helpers, owner.key+":"+symbol.name)
		case symbol.imported:
			imports = append(imports, owner.key+":"+symbol.name)
			declared = append(declared, symbol.name)
		case owner.changes:
			exports = append(exports, owner.key+":()=>"+symbol.name)
		default:
			exports = append(exports, owner.key+":"+symbol.name)
		}
	}
	p.write("function(", loader, "){")
	if s.strict {
		p.write(`"use strict";`)
	}
	if len(helpers) > 0 {
		declared = append(declared, "{"+strings.Join(helpers, ",")+"}="+loader+".values")
	}
	if len(declared) > 0 {
		p.write("var ", strings.Join(declared, ","), ";")
	}
	for i, m := range s.modules {
		p.printModule(m, names.byModule[i], loader)
	}
	p.write(loader, ".link({", strings.Join(exports, ","), "}")
	if len(imports) > 0 {
		p.write(",", loader, "=>({", strings.Join(imports, ","), "}=", loader, ")")
	}
	p.write(")}")
}

func (p *printer) printModule(m *module, symbols []*symbol, loader string) {
	if !p.options.MinifyWhitespace && m.name != "" {
		p.write("\n// ", lineBreaks.Replace(m.name), "\n")
	}
	p.module = m
	p.done = 0
	p.pending = p.maps.Within(m.offset, m.offset+len(m.code))
	edits := m.edits
	applyEdits := func(before int) {
		for ; len(edits) > 0 && edits[0].start <= before; edits = edits[1:] {
			p.replace(edits[0].start, edits[0].end)
			p.write(strings.ReplaceAll(edits[0].text, runtimeMark, loader))
			if callee := edits[0].callee; callee != 0 {
				p.write(symbols[callee].name, "();")
			}
		}
	}
	for _, use := range m.kept {
		symbol := symbols[use.Variable]
		if symbol == nil || !symbol.imported && !p.options.MinifyIdentifiers {
			continue
		}
		start, end := int(use.Start), m.End(use)
		applyEdits(start)
		if use.Form == variables.Shorthand {
			p.replace(end, end)
			p.write(":")
		} else {
			p.replace(start, end)
		}
		switch {
		case !symbol.imported || !symbol.owner.changes:
			p.out = append(p.out, symbol.name...)
		case use.Form == variables.Constructor:
			p.write("(", symbol.name, "())")
		default:
			p.write(symbol.name, "()")
		}
	}
	applyEdits(len(m.code))
	p.replace(len(m.code), len(m.code))
	if p.options.LegalComments != api.LegalCommentsInline {
		for _, notice := range m.Notices {
			p.notices = append(p.notices, m.code[notice.Start:notice.End])
		}
	}
}

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ", "\u2028", " ", "\u2029", " ")

// replace copies the module's code up to start and skips to end, for the caller to write what stands for that.
func (p *printer) replace(start, end int) {
	shift := int32(len(p.out) - p.done - p.module.offset)
	for ; len(p.pending) > 0; p.pending = p.pending[1:] {
		mapping := p.pending[0]
		at := int(mapping.Offset) - p.module.offset
		if at >= end {
			break
		}
		if at > start {
			continue
		}
		mapping.Offset += shift
		if last := len(p.mappings) - 1; last >= 0 && p.mappings[last].Offset == mapping.Offset {
			p.mappings = p.mappings[:last] // it was for code that has been removed
		}
		p.mappings = append(p.mappings, mapping)
	}
	p.out = append(p.out, p.module.code[p.done:start]...)
	p.done = end
}

// print returns the content of a file with some scopes in it. head must open the list that they are in.
func (p *program) print(to *file, scopes []*scope, head func(url string) string, tail string) content {
	c := content{head: func(url string) string { return asLine(p.options.Banner["js"]) + head(url) + "\n" }}
	start := c.head(to.urlWith(noHash))
	size, mappings := len(start), 0
	for _, s := range scopes {
		for _, m := range s.modules {
			size += len(m.code) + len(m.name)
			mappings += len(p.maps.Within(m.offset, m.offset+len(m.code)))
		}
	}
	pr := &printer{program: p, out: make([]byte, 0, size+size/8), mappings: make([]source.Mapping, 0, mappings)}
	pr.write(start)
	for i, s := range scopes {
		if i > 0 {
			pr.write(",\n")
		}
		pr.printScope(s)
	}
	pr.write(tail, "\n", asLine(p.options.Footer["js"]))

	c.code = pr.out
	seen := map[string]bool{}
	var notices strings.Builder
	for _, notice := range pr.notices {
		if !seen[notice] {
			notices.WriteString(notice + "\n")
		}
		seen[notice] = true
	}
	c.notices = notices.String()
	if p.maps != nil {
		c.sourceMap = p.maps.Part(sourcemaps.AsString(pr.out), pr.mappings, relativeTo(path.Dir(to.path), folderOf(p.options.ChunkNames)))
	}
	return c
}

func asLine(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
