package vue3

import (
	"slices"
	"sync"

	"github.com/esvue/esvue/compiler/internal/slab"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A session holds what the stages of one compilation share. Its memory is used again by the next.
type session struct {
	options  Options
	file     source.File
	faults   source.Diagnostics
	warnings source.Diagnostics
	reader   js.Reader

	// What the parser has met, in order.
	allElements    []*node
	allExpressions []*expression

	assets       []Asset
	assetNumbers map[string]int

	parser      parser
	scope       scope
	transformer transformer
	printer     printer

	nodes       slab.Slab[node]
	nodeLists   slab.Slab[*node]
	attrs       slab.Slab[attribute]
	parts       slab.Slab[textPart]
	expressions slab.Slab[expression]
	uses        slab.Slab[js.Use]
	bindings    slab.Slab[Binding]
	codes       slab.Slab[code]
	codeLists   slab.Slab[*code]
	vnodes      slab.Slab[vnode]
}

var sessions = sync.Pool{New: func() any {
	return &session{assetNumbers: map[string]int{}, scope: scope{places: map[string]int{}}}
}}

func newSession(template string, options Options) *session {
	s := sessions.Get().(*session)
	s.options = options
	s.file = source.File{Content: template}
	s.reader.TypeScript = options.TypeScript
	s.reader.ListInner = true
	s.printer = printer{session: s, out: s.printer.out[:0], mappings: s.printer.mappings[:0], helpers: s.printer.helpers[:0]}
	return s
}

// release gives up the session, unless its template was huge and it would keep that much memory alive.
func (s *session) release() {
	if len(s.file.Content) > 256<<10 {
		return
	}
	s.options = Options{}
	s.faults = nil
	s.warnings = nil
	s.assets = nil
	clear(s.assetNumbers)
	s.allElements = s.allElements[:0]
	s.allExpressions = s.allExpressions[:0]
	s.nodes.Reset()
	s.nodeLists.Reset()
	s.attrs.Reset()
	s.parts.Reset()
	s.expressions.Reset()
	s.uses.Reset()
	s.bindings.Reset()
	s.codes.Reset()
	s.codeLists.Reset()
	s.vnodes.Reset()
	sessions.Put(s)
}

func (s *session) fail(at span, format string, args ...any) { s.failWith("", at, format, args...) }

func (s *session) failWith(hint string, at span, format string, args ...any) {
	if s.faults.Full() {
		return
	}
	// The server form reads the content of a slot twice.
	fault := s.file.Errorf(int(at.start), int(at.end), format, args...).WithHint(hint)
	if !slices.Contains(s.faults, fault) {
		s.faults.Add(fault)
	}
}

func (s *session) warn(hint string, at span, message string) {
	if !s.warnings.Full() {
		s.warnings.Add(s.file.Errorf(int(at.start), int(at.end), "%s", message).WithHint(hint))
	}
}

// written returns a part of the template.
func (s *session) written(at span) string { return s.file.Content[at.start:at.end] }
