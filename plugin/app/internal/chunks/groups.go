package chunks

import (
	"math/big"
	"slices"
)

// A group is a run of stylesheets that every root takes whole or not at all.
type group struct {
	sheets []string
	owner  *root // the first that takes it
	shared bool

	dir        string // where it is built, which is at its final depth for the sake of relative URLs
	digest     uint64
	isReusable bool // the next build can take its content, if the digest is the same
	isJoined   bool // its sheets go to esbuild as one text
	content
	file *file // nil if it holds no CSS
}

func (g *group) name() string {
	if g.shared {
		return "chunk"
	}
	return g.owner.name
}

// groupStyles gives each root its stylesheets. A lazy root gets none that its entries all have.
func (p *program) groupStyles(pl *plan) {
	p.dropImportsWithoutSheets()
	inEntries := map[string]*big.Int{}
	var roots []*root
	var lists [][]string
	for i, entry := range pl.entries {
		list := p.sheetsOf(entry, func(name string) bool {
			if inEntries[name] == nil {
				inEntries[name] = new(big.Int)
			}
			inEntries[name].SetBit(inEntries[name], i, 1)
			return true
		})
		if isHashed(p.options.EntryNames) {
			roots = append(roots, entry)
			lists = append(lists, list)
		} else if len(list) > 0 { // a page that names the file expects all in one
			entry.styles = []*group{{sheets: list, owner: entry}}
			pl.groups = append(pl.groups, entry.styles...)
		}
	}
	for _, lazy := range pl.lazies {
		roots = append(roots, lazy)
		lists = append(lists, p.sheetsOf(lazy, func(name string) bool {
			return inEntries[name] == nil || !covers(inEntries[name], &lazy.reachedBy)
		}))
	}
	pl.groups = append(pl.groups, groupSheets(roots, lists)...)
}

// dropImportsWithoutSheets leaves in the metafile only the imports that lead to a stylesheet.
// Each lazy root would otherwise walk all of every library that it shares with others.
func (p *program) dropImportsWithoutSheets() {
	importers := map[string][]string{}
	for name, in := range p.meta.inputs {
		for _, e := range in.Imports {
			importers[e.Path] = append(importers[e.Path], name)
		}
	}
	var sheets []string
	for name := range p.sheets.Range {
		sheets = append(sheets, name.(string))
	}
	leadToSheets := newSearch(importers, sheets...).all()
	for name, in := range p.meta.inputs {
		in.Imports = slices.DeleteFunc(in.Imports, func(e edge) bool { return !leadToSheets[e.Path] })
		p.meta.inputs[name] = in
	}
}

// sheetsOf returns a root's stylesheets in the order of their imports. enter says which inputs count.
// Without splitting, those of lazy imports end the list.
func (p *program) sheetsOf(r *root, enter func(name string) bool) (list []string) {
	seen := map[string]bool{}
	var starts []string
	for _, m := range r.targets {
		starts = append(starts, m.name)
	}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		if !enter(name) {
			return
		}
		for _, e := range p.meta.inputs[name].Imports {
			switch {
			case e.External && !p.isSheet(e.Path):
			case e.Kind == dynamicImport:
				if !p.options.Splitting && p.inBundle[e.Path] {
					starts = append(starts, e.Path)
				}
			// Otherwise the sheet was shaken out along with its module.
			case e.Kind == importRule || p.inBundle[name] || p.inBundle[e.Path] || isOwnBlock(e.Path) || !p.isSheet(e.Path):
				visit(e.Path)
			}
		}
		if p.isSheet(name) {
			list = append(list, name)
		}
	}
	for ; len(starts) > 0; starts = starts[1:] {
		visit(starts[0])
	}
	return list
}

// groupSheets cuts the roots' lists of stylesheets into the fewest groups that keep each list's order.
func groupSheets(roots []*root, lists [][]string) (all []*group) {
	// A neighbour is "" at the end of a list, or where lists disagree.
	before, after := map[string]string{}, map[string]string{}
	note := func(neighbours map[string]string, sheet, neighbour string) {
		if known, ok := neighbours[sheet]; ok && known != neighbour {
			neighbour = ""
		}
		neighbours[sheet] = neighbour
	}
	for _, list := range lists {
		padded := slices.Concat([]string{""}, list, []string{""})
		for i, sheet := range list {
			note(before, sheet, padded[i])
			note(after, sheet, padded[i+2])
		}
	}
	byFirst := map[string]*group{}
	for i, r := range roots {
		for list := lists[i]; len(list) > 0; {
			length := 1
			for length < len(list) && after[list[length-1]] == list[length] && before[list[length]] == list[length-1] {
				length++
			}
			g := byFirst[list[0]]
			if g == nil {
				g = &group{sheets: list[:length], owner: r}
				byFirst[list[0]] = g
				all = append(all, g)
			}
			g.shared = g.owner != r
			r.styles = append(r.styles, g)
			list = list[length:]
		}
	}
	return all
}

// key tells the group from all others, and outlasts their edits: esbuild prints it unless it minifies.
func (g *group) key() string {
	if g.owner.isEntry && !g.shared {
		return g.owner.name + ":" + g.sheets[0]
	}
	return g.sheets[0]
}
