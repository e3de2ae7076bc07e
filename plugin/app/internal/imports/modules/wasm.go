package modules

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// wasmModule returns an ES module that starts a WebAssembly file, as wasm-pack's output for bundlers expects:
// the file's imports are imports of the module, and its exports are the module's.
func wasmModule(file, url string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	imported, exported, err := wasmInterface(content)
	if err != nil {
		return "", fmt.Errorf("%w; to get the file's URL, import it with ?url", err)
	}
	var code, imports strings.Builder
	for i, request := range imported {
		fmt.Fprintf(&code, "import * as import%d from %s\n", i, source.Quote(request))
		fmt.Fprintf(&imports, "%s: import%d,", source.Quote(request), i)
	}
	fmt.Fprintf(&code, "const instance = await require(\"esvue:files\").instantiate(%s, {%s})\n", url, imports.String())
	code.WriteString("const read = value => value instanceof WebAssembly.Global ? value.value : value\n")
	for i, name := range exported {
		fmt.Fprintf(&code, "const export%d = read(instance.exports[%s])\nexport { export%[1]d as %[2]s }\n", i, source.Quote(name))
	}
	return code.String(), nil
}

// wasmInterface returns the modules that a WebAssembly file imports from, and the names that it exports.
func wasmInterface(content []byte) (imported, exported []string, err error) {
	const importSection, exportSection = 2, 7
	sections, ok := bytes.CutPrefix(content, []byte("\x00asm\x01\x00\x00\x00"))
	file := wasmReader{rest: sections, broken: !ok}
	for len(file.rest) > 0 && !file.broken {
		id := file.number()
		section := wasmReader{rest: file.bytes()}
		if id != importSection && id != exportSection {
			continue
		}
		for n := section.number(); n > 0 && !section.broken; n-- {
			name := string(section.bytes())
			if id == exportSection {
				exported = append(exported, name)
				section.number() // its kind
				section.number() // its index
				continue
			}
			imported = append(imported, name)
			section.bytes() // the name within the module
			section.skipImportType()
		}
		file.broken = file.broken || section.broken
	}
	if file.broken {
		return nil, nil, errors.New("the file is not a WebAssembly module")
	}
	slices.Sort(imported)
	return slices.Compact(imported), exported, nil
}

// A wasmReader reads WebAssembly's binary format. After a fault it gives only zeros.
type wasmReader struct {
	rest   []byte
	broken bool
}

func (r *wasmReader) number() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		*r = wasmReader{broken: true}
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *wasmReader) bytes() []byte {
	size := r.number()
	if size > uint64(len(r.rest)) {
		*r = wasmReader{broken: true}
		return nil
	}
	value := r.rest[:size]
	r.rest = r.rest[size:]
	return value
}

func (r *wasmReader) skipImportType() {
	const function, table, memory, global, tag = 0, 1, 2, 3, 4
	switch r.number() {
	case function:
		r.number()
	case table:
		r.skipValueType()
		r.skipLimits()
	case memory:
		r.skipLimits()
	case global:
		r.skipValueType()
		r.number()
	case tag:
		r.number()
		r.number()
	default:
		r.broken = true
	}
}

func (r *wasmReader) skipValueType() {
	const nullableReference, reference = 0x63, 0x64
	if kind := r.number(); kind == nullableReference || kind == reference {
		r.number()
	}
}

func (r *wasmReader) skipLimits() {
	hasMaximum := r.number()&1 != 0
	r.number()
	if hasMaximum {
		r.number()
	}
}
