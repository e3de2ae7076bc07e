package style

import "strings"

// A PieceKind tells what a Piece is.
type PieceKind uint8

// The kinds of piece.
const (
	Word    PieceKind = iota // a name or a number, without a leading "$" or "@"
	Symbol                   // any other character but white space, or an escape
	String                   // with its quotes; in Less, also JavaScript between backticks
	Comment                  // with its delimiters
)

// A Piece is a part of a style sheet's source.
type Piece struct {
	Kind       PieceKind
	Start, End int
	// Literal says that it is part of an unquoted url() or @import, where "//" and quotes mean nothing.
	Literal bool
}

// A Reader cuts the source of Sass, Less, Stylus or CSS into pieces. The first three do not lex
// as CSS, so this is all that can be known of them before their tools have run.
type Reader struct {
	Piece // the current one. A caller may move its End to say where the next is looked for.

	code, lang string
	literalEnd int
}

// NewReader returns a reader for code in the language that a lang attribute names.
func NewReader(code, lang string) *Reader { return &Reader{code: code, lang: lang} }

// Code returns the text of the current piece.
func (r *Reader) Code() string { return r.code[r.Start:r.End] }

// Next moves to the next piece, and returns false if there is none.
func (r *Reader) Next() bool {
	at := r.End
	for at < len(r.code) && r.code[at] <= ' ' {
		at++
	}
	if at >= len(r.code) {
		return false
	}
	r.Piece = Piece{Kind: Symbol, Start: at, End: at + 1, Literal: at < r.literalEnd}
	switch c := r.code[at]; {
	case isNameByte(c):
		r.readWord()
	case c == '\\':
		r.End = min(at+2, len(r.code))
	case r.Literal:
	case isQuote(c):
		r.Kind = String
		r.End = r.stringEnd()
	case c == '`' && r.lang == "less":
		r.Kind = String
		r.End = r.through(at+1, "`")
	case c == '/' && (strings.HasPrefix(r.code[at:], "/*") || strings.HasPrefix(r.code[at:], "//") && r.preprocessed()):
		r.Kind = Comment
		r.End = r.commentEnd()
	}
	return true
}

// enter makes the content of the current string the next pieces.
func (r *Reader) enter() {
	r.literalEnd = r.End
	r.End = r.Start + 1
}

func (r *Reader) preprocessed() bool {
	return r.lang != "" && r.lang != "css" && r.lang != "postcss" && r.lang != "pcss"
}

func (r *Reader) readWord() {
	r.Kind = Word
	for r.End < len(r.code) && isNameByte(r.code[r.End]) {
		r.End++
	}
	switch word := r.Code(); {
	case r.Literal:
	case strings.HasPrefix(r.code[r.End:], "(") && strings.EqualFold(word, "url"):
		r.literalEnd = r.until(r.End, ")\"'\n")
	case word == "import" && strings.HasSuffix(r.code[:r.Start], "@"):
		r.literalEnd = r.until(r.End, ";(\"'\n")
	}
}

// stringEnd returns the offset after the closing quote, or else of the end of the line.
func (r *Reader) stringEnd() int {
	end := r.until(r.Start+1, r.code[r.Start:r.Start+1]+"\n")
	if end < len(r.code) && r.code[end] != '\n' {
		return end + 1
	}
	return end
}

func (r *Reader) commentEnd() int {
	before := strings.TrimRight(r.code[:r.Start], " \t")
	switch {
	case r.lang == "sass" && (before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")):
		return r.indentedEnd(r.Start - len(before))
	case r.code[r.Start+1] == '/':
		return r.lineEnd(r.Start)
	}
	return r.through(r.Start+len("/*"), "*/")
}

// indentedEnd returns the end of the current line, and of those below it that are indented further.
func (r *Reader) indentedEnd(indent int) int {
	end := r.lineEnd(r.Start)
	for end < len(r.code) {
		line := r.code[end:r.lineEnd(end)]
		if text := strings.TrimLeft(line, whitespace); text != "" && len(line)-len(text) <= indent {
			break
		}
		end += len(line)
	}
	return end
}

// lineEnd returns the offset after the first line break at or past from, or the length of the code.
func (r *Reader) lineEnd(from int) int {
	if i := strings.IndexAny(r.code[from:], "\r\n"); i >= 0 {
		return from + i + 1
	}
	return len(r.code)
}

// through returns the offset after the first end at or past from, or the length of the code.
func (r *Reader) through(from int, end string) int {
	if i := strings.Index(r.code[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(r.code)
}

// until returns the offset of the first unescaped byte of stops at or past from, or the length of the code.
func (r *Reader) until(from int, stops string) int {
	for at := from; at < len(r.code); at++ {
		switch {
		case strings.HasPrefix(r.code[at:], "\\\r\n"):
			at += 2
		case r.code[at] == '\\':
			at++
		case strings.IndexByte(stops, r.code[at]) >= 0:
			return at
		}
	}
	return len(r.code)
}
