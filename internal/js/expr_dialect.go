package js

// DialectOf returns the dialect for a lang attribute, or a file extension without its dot.
// Vue projects write JSX in plain JavaScript too, so only TypeScript has to ask for it.
func DialectOf(lang string) Dialect {
	switch lang {
	case "ts", "mts", "cts", "typescript":
		return TS
	case "tsx":
		return TS | JSX
	}
	return JSX
}
