package main

import "testing"

func TestAServerHasRoomAboveWhatItNeeds(t *testing.T) {
	for _, test := range []struct{ live, atRest, want int64 }{
		{0, 0, 430}, {350, 180, 430}, {400, 0, 600}, {300, 220, 660}, {2000, 1000, 3570}, {9000, 0, 8000},
	} {
		if got := serverLimit(test.live<<20, test.atRest<<20, 10000<<20) >> 20; got != test.want {
			t.Errorf("%+v: the limit is %d MB", test, got)
		}
	}
}
