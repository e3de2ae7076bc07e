package js

import (
	"iter"
	"strings"
)

// Comments yields the offset and the whole text of each comment in the gap between two tokens.
func Comments(gap string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(gap)-1; at++ {
			if gap[at] != '/' {
				continue
			}
			end, delimiters := "\n", len("//")
			if gap[at+1] == '*' {
				end, delimiters = "*/", len("/**/")
			}
			inside, _, _ := strings.Cut(gap[at+len("//"):], end)
			comment := gap[at:min(at+delimiters+len(inside), len(gap))]
			if !yield(at, comment) {
				return
			}
			at += len(comment) - 1
		}
	}
}
