package vue3

import "slices"

type codeKind uint8

const (
	codeRaw        codeKind = iota // text
	codeString                     // text, in quotes
	codeNumber                     // number
	codeHelper                     // the helper that text names
	codeExpression                 // expr
	codeFormat                     // text, with each "%" replaced by the next of list
	codeJoin                       // list, with text between its items
	codeCall                       // a call of that helper, with list
	codeArray                      // [list]
	codeObject                     // {list}
	codeProperty                   // text: value, or [list[0]]: value
	codeVNode                      // vnode
	codeNothing                    // it is left out of an array

	// The server form is statements. Any other kind is one too.
	codeGroup  // list, one after the other
	codeMarkup // text, which is pushed together with the markup and the embeds beside it
	codeEmbed  // value, which is pushed likewise
)

// A code is a node in the tree of the output.
type code struct {
	kind       codeKind
	constant   constancy // as far as hoisting is concerned
	isListener bool      // for a property whose name is only known at run time
	number     int32
	text       string
	expr       *expression
	value      *code
	list       []*code
	vnode      *vnode
}

// A vnode is a call that creates one.
type vnode struct {
	tag, props, children, dynamicProps, directives *code

	origin      int32
	flag        patchFlag
	isComponent bool
	isBlock     bool
	isUntracked bool // the block is a list, whose children are compared in full
	// In a loop of fixed length a vnode stops being a block, unless it must be one. It may then need a patch flag.
	mustBeBlock, needsPatch bool
}

// A patchFlag tells the runtime what can change in a vnode.
type patchFlag int32

const (
	patchText patchFlag = 1 << iota
	patchClass
	patchStyle
	patchProps
	patchAllProps
	needsHydration
	stableFragment
	keyedFragment
	unkeyedFragment
	needsPatch
	dynamicSlots
	developmentRoot           // a fragment that exists only because of comments
	isCached        patchFlag = -1
)

func (s *session) newCode(kind codeKind, text string, list []*code) *code {
	c := s.codes.One()
	c.kind = kind
	c.text = text
	if len(list) > 0 {
		c.list = s.codeLists.Clone(list)
	}
	return c
}

func (s *session) raw(text string) *code { return s.newCode(codeRaw, text, nil) }

func (s *session) quoted(text string) *code {
	c := s.newCode(codeString, text, nil)
	c.constant = literal
	return c
}

func (s *session) quotedList(texts []string) *code {
	c := s.array()
	for _, text := range texts {
		s.add(c, s.quoted(text))
	}
	return c
}

func (s *session) number(n int32) *code {
	c := s.newCode(codeNumber, "", nil)
	c.number = n
	c.constant = literal
	return c
}

func (s *session) use(h helper) *code {
	return s.newCode(codeHelper, string(h), nil)
}

func (s *session) valueOf(e *expression) *code {
	c := s.newCode(codeExpression, "", nil)
	c.expr = e
	if e.isAtom() {
		c.constant = e.constant
	}
	return c
}

// attrValue returns the value of a plain or a bound attribute.
func (s *session) attrValue(a *attribute) *code {
	if a.directive == plain {
		return s.quoted(a.value)
	}
	return s.valueOf(a.expr)
}

// format fills each "%" of a pattern, which must not hold any of the user's text.
func (s *session) format(pattern string, args ...*code) *code {
	return s.newCode(codeFormat, pattern, args)
}

func (s *session) joined(separator string, items ...*code) *code {
	return s.newCode(codeJoin, separator, items)
}

func (s *session) call(h helper, args ...*code) *code {
	return s.newCode(codeCall, string(h), args)
}

func (s *session) array(items ...*code) *code { return s.newCode(codeArray, "", items) }

func (s *session) object(properties ...*code) *code { return s.newCode(codeObject, "", properties) }

func (s *session) property(name string, value *code) *code {
	c := s.newCode(codeProperty, name, nil)
	c.value = value
	return c
}

// keyed returns a property with a computed key or, if key is nil, with a name.
func (s *session) keyed(name string, key, value *code) *code {
	c := s.property(name, value)
	if key != nil {
		s.add(c, key)
	}
	return c
}

// flags returns { a: true, b: true }.
func (s *session) flags(list []string) *code {
	c := s.object()
	for _, name := range list {
		s.add(c, s.property(name, s.raw("true")))
	}
	c.constant = cacheable
	return c
}

func (s *session) newVNode(origin span, v vnode) *code {
	c := s.newCode(codeVNode, "", nil)
	c.vnode = s.vnodes.One()
	*c.vnode = v
	c.vnode.origin = origin.start
	return c
}

// add appends to the list of a code.
func (s *session) add(c *code, items ...*code) {
	for _, item := range items {
		c.list = append(s.codeLists.Grow(c.list), item)
	}
}

func (s *session) prepend(c, item *code) { c.list = slices.Insert(s.codeLists.Grow(c.list), 0, item) }

// detach returns a copy of a code, so that the original can be overwritten with something that wraps it.
func (s *session) detach(c *code) *code {
	moved := s.codes.One()
	*moved = *c
	return moved
}

func (c *code) calls(h helper) bool { return c != nil && c.kind == codeCall && c.text == string(h) }

func (c *code) isComputed() bool { return len(c.list) > 0 }

// named returns the property that has a name, or nil.
func named(properties []*code, name string) *code {
	for _, p := range properties {
		if p.text == name && !p.isComputed() {
			return p
		}
	}
	return nil
}
