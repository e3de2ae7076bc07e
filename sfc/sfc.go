// Package sfc splits a Vue single-file component into its blocks.
package sfc

// A Descriptor holds the blocks of one file. A block that the file lacks is nil.
type Descriptor struct {
	Template     *Block
	Script       *Block
	ScriptSetup  *Block
	Styles       []*Block
	CustomBlocks []*Block
}

// A Block is a top-level element. Offsets count bytes of the source given to [Parse].
type Block struct {
	Type  string // the tag's name
	Attrs []Attr // in source order

	Content    string // as written: source[Start:End]
	Start, End int
	TagStart   int // of the "<" that opens the block
}

// An Attr is an attribute of a block. One written without a value has an empty Value.
type Attr struct {
	Name, Value string
	Start, End  int
}

// Attr returns the attribute with the given name, and whether the block has it.
func (b *Block) Attr(name string) (Attr, bool) {
	for _, attr := range b.Attrs {
		if attr.Name == name {
			return attr, true
		}
	}
	return Attr{}, false
}

// Has reports whether the block has an attribute, such as "scoped".
func (b *Block) Has(name string) bool {
	_, ok := b.Attr(name)
	return ok
}

// Lang returns the value of the lang attribute, or "".
func (b *Block) Lang() string {
	attr, _ := b.Attr("lang")
	return attr.Value
}

// Src returns the value of the src attribute, or "".
func (b *Block) Src() string {
	attr, _ := b.Attr("src")
	return attr.Value
}
