package style

import "strings"

// Scoping holds the ways in which versions of Vue differ over <style scoped>.
type Scoping struct {
	// SlotSuffix is what the attribute on slot content has after the component's id.
	SlotSuffix string
	// Innermost puts the attribute as far in as it can go: on the leaves of nested rules and
	// inside a leading :is() or :where(). It also takes the place of a "*".
	Innermost bool
	// Imports says that the rules which a block takes in with @import are scoped too.
	Imports bool
}

// UsesSlotted reports whether a scoped block, in any language, may style the content of slots.
func UsesSlotted(code string) bool {
	return strings.Contains(code, ":slotted(") || strings.Contains(code, "::v-slotted(")
}
