package chunks

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestGroupsKeepOrderAndRepeatNothing(t *testing.T) {
	name := rapid.StringMatching(`[a-f]`)
	rapid.Check(t, func(t *rapid.T) {
		lists := rapid.MapOf(name, rapid.SliceOfDistinct(name, rapid.ID)).Draw(t, "lists")
		all, byEntry := groupSheets(lists)
		for entry, want := range lists {
			var got []string
			for _, g := range byEntry[entry] {
				got = append(got, g.sheets...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s loads %v", entry, got)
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
