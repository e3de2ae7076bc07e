package style

import (
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/source"
)

// A Reference is a place where CSS names another file: a url(), the target of an @import,
// or a string in image-set().
type Reference struct {
	URL        string // with CSS escapes decoded
	Start, End int    // of the whole url(...) or string
	Import     bool

	RuleStart, RuleEnd int // of the whole @import rule, if Import is set
}

// Replace returns the edit that points the reference at url.
func (r Reference) Replace(url string) source.Edit {
	return source.Edit{Start: r.Start, End: r.End, Text: "url(" + quote(url) + ")"}
}

// IsRemote reports whether the URL can name no local file: it is empty, is only a fragment,
// or has a scheme (data: too) or a host.
func (r Reference) IsRemote() bool {
	if r.URL == "" || r.URL[0] == '#' || strings.HasPrefix(r.URL, "//") {
		return true
	}
	end := strings.IndexAny(r.URL, ":/?#")
	return end > 1 && r.URL[end] == ':' // one letter is a Windows drive
}

// References lists the references of a style sheet in order, up to any fault in its structure.
// A url() that fetches nothing, as in @namespace or @supports, is not one.
func References(text source.Text) []Reference {
	lower := strings.ToLower(text.Code)
	if !strings.Contains(lower, "url(") && !strings.Contains(lower, "image-set(") && !strings.Contains(lower, "@import") {
		return nil
	}
	var list []Reference
	for s := newScanner(text); s.next(); {
		if s.atRule() == "" {
			list = s.appendAssets(list)
		} else if r, ok := s.importReference(); ok {
			list = append(list, r)
		}
	}
	return list
}

// importReference returns the target of the statement, if that is an @import at the top level.
func (s *scanner) importReference() (Reference, bool) {
	i := s.skipSpace(1)
	if s.atRule() != "@import" || s.kind != simple || len(s.blocks) > 0 || !s.is(i, css.StringToken) && !s.is(i, css.URLToken) {
		return Reference{}, false
	}
	r := s.reference(i)
	r.Import = true
	r.RuleStart, r.RuleEnd = s.start, s.end
	return r, true
}

func (s *scanner) appendAssets(list []Reference) []Reference {
	imageSet := run{}
	for i, t := range s.tokens {
		switch {
		case t.kind == css.URLToken:
			list = append(list, s.reference(i))
		case t.kind == css.FunctionToken && strings.EqualFold(unprefixed(s.code(i)), "image-set("):
			imageSet = s.inside(i)
		case t.kind == css.StringToken && i < imageSet.to && !s.is(s.previous(i), css.FunctionToken),
			t.kind == css.StringToken && i == imageSet.from && !imageSet.empty():
			list = append(list, s.reference(i)) // but not the string in type("image/avif")
		}
	}
	return list
}

// previous returns the index of the last token before i that is not white space.
func (s *scanner) previous(i int) int { return s.trim(run{0, i}).to - 1 }

func (s *scanner) reference(i int) Reference {
	code := s.code(i)
	if s.is(i, css.URLToken) {
		code = strings.Trim(strings.TrimSuffix(code[strings.IndexByte(code, '(')+1:], ")"), whitespace)
	}
	return Reference{URL: strings.Trim(decode(code), whitespace), Start: int(s.tokens[i].start), End: int(s.tokens[i].end)}
}

// unprefixed returns name without a vendor prefix such as "-webkit-".
func unprefixed(name string) string {
	if len(name) > 2 && name[0] == '-' && name[1] != '-' {
		if _, rest, ok := strings.Cut(name[1:], "-"); ok {
			return rest
		}
	}
	return name
}
