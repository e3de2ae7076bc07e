package main

import "testing"

func TestAServerHasRoomAboveWhatItNeeds(t *testing.T) {
	for live, want := range map[int64]int64{0: 430, 350: 430, 400: 600, 2000: 3570, 9000: 8000} {
		if got := serverLimit(live<<20, 10000<<20) >> 20; got != want {
			t.Errorf("with %d MB live, the limit is %d MB, want %d", live, got, want)
		}
	}
}
