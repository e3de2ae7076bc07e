package component

import (
	"slices"
	"strconv"
	"strings"
)

// A Part names one of the modules of a .vue file. The zero value is the main module.
type Part struct {
	Kind  PartKind
	Index int // into Component.Styles or Component.Blocks
}

// A PartKind says what a module holds.
type PartKind uint8

// The kinds of module. Each but the main one is the file's path with a suffix.
const (
	MainPart     PartKind = iota
	ScriptPart            // ?script
	TemplatePart          // ?template
	ErrorsPart            // ?errors, which fails with the component's errors
	StylePart             // ?style=N
	BlockPart             // ?block=N
)

var partNames = []string{"", "?script", "?template", "?errors", "?style", "?block"}

// ParsePart returns the part that a module's suffix names. A suffix that is not ours, such as
// the ?v=1 of a request, names the main module. Parameters after "&" are left to the part's loader.
func ParsePart(suffix string) Part {
	first, _, _ := strings.Cut(suffix, "&")
	name, number, _ := strings.Cut(first, "=")
	kind := slices.Index(partNames, name)
	if kind <= 0 {
		return Part{}
	}
	index, _ := strconv.Atoi(number) // no number means the first
	return Part{PartKind(kind), index}
}

// Suffix returns what follows the file's path in the name of the module.
func (p Part) Suffix() string {
	if p.Kind == StylePart || p.Kind == BlockPart {
		return partNames[p.Kind] + "=" + strconv.Itoa(p.Index)
	}
	return partNames[p.Kind]
}

// SelfPrefix starts an import of the importing file itself. It spares esbuild a search
// of the folder, and works whatever characters the file's name holds.
const SelfPrefix = "esvue-self:"

// Request returns what another module of the same file imports to get this one.
func (p Part) Request() string { return SelfPrefix + p.Suffix() }

// Has reports whether the component has a part.
func (c *Component) Has(p Part) bool {
	switch p.Kind {
	case StylePart:
		return p.Index >= 0 && p.Index < len(c.Styles)
	case BlockPart:
		return p.Index >= 0 && p.Index < len(c.Blocks)
	}
	return true
}
