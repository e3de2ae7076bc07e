package toolchain

// ChunkRules say how a tool runs modules.
type ChunkRules struct {
	// Modules makes each of the project's own scripts an ES module, and so strict, even if it
	// imports and exports nothing. webpack leaves such a script sloppy.
	Modules bool
	// BabelInterop makes the default import of a CommonJS module that is marked __esModule its
	// exports.default under "type": "module" too. webpack follows Node there.
	BabelInterop bool
	// CallableNamespaces makes what require() gives for an ES module callable, if its default export is.
	CallableNamespaces bool
}

// Chunks returns the tool's rules for running modules.
func (t Toolchain) Chunks() ChunkRules {
	return ChunkRules{Modules: t.Tool == Vite, BabelInterop: t.Tool == Vite, CallableNamespaces: t.Tool == Vite && t.olderThan(8)}
}
