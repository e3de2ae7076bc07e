package chunks

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestGroupsKeepOrderAndRepeatNothing(t *testing.T) {
	name := rapid.StringMatching(`[a-f]`)
	rapid.Check(t, func(t *rapid.T) {
		lists := rapid.SliceOfN(rapid.SliceOfDistinct(name, rapid.ID), 0, 6).Draw(t, "lists")
		roots := make([]*root, len(lists))
		for i := range roots {
			roots[i] = new(root)
		}
		all := groupSheets(roots, lists)
		for entry, want := range lists {
			var got []string
			for _, g := range roots[entry].styles {
				got = append(got, g.sheets...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("root %d loads %v", entry, got)
			}
		}
		seen := map[string]bool{}
		for _, g := range all {
			for _, sheet := range g.sheets {
				if seen[sheet] {
					t.Fatalf("%s is in two groups", sheet)
				}
				seen[sheet] = true
			}
		}
		if len(lists) == 1 && len(all) > 1 {
			t.Fatalf("one list became %d groups", len(all))
		}
	})
}
