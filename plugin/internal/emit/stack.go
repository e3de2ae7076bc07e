package emit

// stackRoom is enough for esbuild to parse a typical module.
const stackRoom = 100 << 10

// reserveStack grows the goroutine's stack now, while it holds few frames. esbuild goes on to parse
// on the goroutine that called us, and would otherwise move a deep stack several times over,
// which is a quarter of a build's time. The frame is reserved but never touched.
//
//go:noinline
func reserveStack(index int) byte {
	if index > 0 {
		var room [stackRoom]byte
		room[index] = 1
		return room[index-1]
	}
	return 0
}
