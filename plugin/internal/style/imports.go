package style

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
)

// HoistImports moves each @import that follows another rule, where a browser would ignore it,
// to the end of those that lead the sheet.
func HoistImports(text source.Text) source.Text {
	if !strings.Contains(text.Code, "@import") {
		return text
	}
	firstRule := -1
	var late []source.Edit
	for s := newScanner(text); s.next(); {
		switch atRule := s.atRule(); {
		case atRule == "@import" && s.kind == simple && len(s.blocks) == 0:
			if firstRule >= 0 {
				late = append(late, source.Edit{Start: s.start, End: s.end})
			}
		case (atRule == "@charset" || atRule == "@layer") && s.kind == simple:
		case firstRule < 0:
			firstRule = s.start
		}
	}
	if late == nil {
		return text
	}
	var out source.Buffer
	out.Copy(text, 0, firstRule)
	for _, rule := range late {
		out.Copy(text, rule.Start, rule.End)
		if text.Code[rule.End-1] != ';' {
			out.Write(";")
		}
	}
	rest := text.Edit(late)
	out.Copy(rest, firstRule, len(rest.Code))
	return out.Text()
}

// LeadingImports returns the length of the local, unconditional @import rules that CSS starts with.
func LeadingImports(css string) int {
	if !strings.Contains(css, "@import") {
		return 0
	}
	end := 0
	for s := newScanner(source.Text{Code: css}); s.next(); {
		if s.atRule() == "@charset" {
			continue
		}
		r, ok := s.importReference()
		if !ok || r.IsRemote() || len(r.Conditions(s.text)) > 0 {
			break
		}
		end = s.end
	}
	return end
}

// Rules cuts CSS into its top-level rules, without the comments between them.
func Rules(css string) []string {
	rules := []string{}
	for s := newScanner(source.Text{Code: css}); s.next(); {
		start := s.start
		if s.kind == blockStart {
			s.skipBlock()
		}
		if s.err == nil {
			rules = append(rules, css[start:s.end])
		}
	}
	return rules
}

// Detached returns a sheet without what only holds for a file of its own: its @charset rule and the link to its source map.
func Detached(text source.Text) source.Text {
	code := strings.TrimRight(text.Code, whitespace)
	start, end := 0, len(code)
	if s := newScanner(source.Text{Code: code[:min(end, 100)]}); s.next() && s.kind == simple && s.atRule() == "@charset" {
		start = s.end
	}
	if at := strings.LastIndex(code, "/*# sourceMappingURL="); at >= start && strings.Index(code[at:], "*/") == end-at-len("*/") {
		end = at
	}
	return text.Slice(start, end)
}

// CheckStructure returns an error for the first string, comment, bracket or block that is left open.
func CheckStructure(text source.Text) error {
	s := newScanner(text)
	s.skipBlock() // the sheet itself
	return s.err
}

// Conditions returns the preludes of the at-rules, innermost first, that have the same effect
// around the imported rules as the media query, supports() and layer of an @import in text.
func (r Reference) Conditions(text source.Text) []string {
	s := newScanner(source.Text{Code: text.Code[r.End:r.RuleEnd]})
	if !s.next() {
		return nil
	}
	var preludes []string
	for i := 0; i < len(s.tokens); i = s.skipSpace(s.after(i)) {
		switch strings.ToLower(s.code(i)) {
		case "layer":
			preludes = append(preludes, "@layer")
		case "layer(":
			preludes = append(preludes, "@layer "+s.source(s.inside(i)))
		case "supports(":
			preludes = append(preludes, "@supports ("+s.source(s.inside(i))+")")
		default:
			preludes = append(preludes, "@media "+s.source(run{i, len(s.tokens)}))
			i = len(s.tokens) - 1
		}
	}
	slices.Reverse(preludes)
	return preludes
}

// Split returns the reference's path as it is written, and its query and fragment.
func (r Reference) Split() (name, suffix string) {
	if end := strings.IndexAny(r.URL, "?#"); end >= 0 {
		return r.URL[:end], r.URL[end:]
	}
	return r.URL, ""
}

// RelativePath returns the path that the reference names from the folder of its sheet, with percent
// escapes decoded. It is "" for a reference that starts from anywhere else.
func (r Reference) RelativePath() string {
	name, _ := r.Split()
	if name == "" || name[0] == '/' || name[0] == '~' || r.IsRemote() {
		return ""
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		return decoded
	}
	return name
}

var pathEscaper = strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F")

// Move returns the edit that keeps a relative reference right when its rule moves from one folder to another.
func (r Reference) Move(from, to string) source.Edit {
	name, suffix := r.Split()
	way, err := filepath.Rel(to, from)
	if err != nil {
		way = from // on another drive
	}
	target := path.Join(pathEscaper.Replace(filepath.ToSlash(way)), name)
	if err == nil && !strings.HasPrefix(target, "../") {
		target = "./" + target
	}
	return r.Replace(target + suffix)
}
