package source

import "strings"

// commonness ranks bytes by how often code holds them. Those not listed are rare.
var commonness = func() (table [256]uint8) {
	for i, c := range []byte(`wkby/-=gfh{}vdup_':()m".,lcroisnate` + "\n ") {
		table[c] = uint8(i + 1)
	}
	return table
}()

// Index is strings.Index for a word in code, which must not be empty. It is several times as
// fast, as it looks for the word's rarest byte and not for its first.
func Index(code, word string) int {
	rare := 0
	for i := range len(word) {
		if commonness[word[i]] < commonness[word[rare]] {
			rare = i
		}
	}
	for start := 0; start+len(word) <= len(code); start++ {
		skipped := strings.IndexByte(code[start+rare:], word[rare])
		if skipped < 0 {
			break
		}
		if start += skipped; strings.HasPrefix(code[start:], word) {
			return start
		}
	}
	return -1
}

// Contains is strings.Contains by way of [Index].
func Contains(code, word string) bool { return Index(code, word) >= 0 }
