package modules

import (
	"slices"
	"testing"
)

// sample imports a memory and a function from "a", and a global from "b". It exports "f".
const sample = "\x00asm\x01\x00\x00\x00" + "\x02\x15\x03" + "\x01a\x01m\x02\x01\x01\x02" + "\x01b\x01g\x03\x7f\x00" + "\x01a\x00\x00\x00" + "\x07\x05\x01\x01f\x00\x00"

func TestWasmInterface(t *testing.T) {
	imported, exported, err := wasmInterface([]byte(sample))
	if err != nil || !slices.Equal(imported, []string{"a", "b"}) || !slices.Equal(exported, []string{"f"}) {
		t.Errorf("got %q, %q, %v", imported, exported, err)
	}
	for _, broken := range []string{"", "text", sample[:len(sample)-1]} {
		if _, _, err := wasmInterface([]byte(broken)); err == nil {
			t.Errorf("%q was accepted", broken)
		}
	}
}

func FuzzWasmInterface(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, content []byte) {
		if imported, exported, _ := wasmInterface(content); len(imported)+len(exported) > len(content) {
			t.Errorf("%d bytes gave %d imports and %d exports", len(content), len(imported), len(exported))
		}
	})
}
