package toolchain

// ChunkRules say how a tool runs modules and lays out its output.
type ChunkRules struct {
	// Modules makes each of the project's own scripts an ES module, and so strict, even if it
	// imports and exports nothing. webpack leaves such a script sloppy.
	Modules bool
	// NoCurrentScript makes document.currentScript null, as it is in a module script. Given a script,
	// libraries such as Ace look for their own files beside it.
	NoCurrentScript bool
	// BabelInterop makes the default import of a CommonJS module that is marked __esModule its
	// exports.default under "type": "module" too. webpack follows Node there.
	BabelInterop bool
	// CallableNamespaces makes what require() gives for an ES module callable, if its default export is.
	CallableNamespaces bool
	// PagesFromRoot keeps a page's path from the project's folder, even if it is among the public files.
	PagesFromRoot bool
}

// Chunks returns the tool's rules for running modules.
func (t Toolchain) Chunks() ChunkRules {
	if t.Tool != Vite {
		return ChunkRules{}
	}
	return ChunkRules{Modules: true, NoCurrentScript: true, BabelInterop: true, CallableNamespaces: t.olderThan(8), PagesFromRoot: true}
}
