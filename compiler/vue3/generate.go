package vue3

import (
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// A printer writes code into one buffer, and notes where it came from and which helpers it uses.
type printer struct {
	*session
	out       []byte
	mappings  []Mapping
	helpers   []string // in order of first use
	isPure    bool     // calls are marked as free of side effects, so that an unused component can be dropped
	isPushing bool     // a _push(` is open
}

func (s *session) generate(body *code) Result {
	p := &s.printer
	result := Result{Assets: s.assets, Warnings: published(s.warnings)}

	p.isPure = true
	p.code(s.transformer.hoists)
	p.isPure = false
	result.Hoists = p.cut()

	p.signature()
	p.code(body)
	p.write("}")
	result.Render = p.cut()
	result.Helpers = slices.Clone(p.helpers)
	if s.options.Server {
		result.Helpers = slices.DeleteFunc(result.Helpers, func(name string) bool { return strings.HasPrefix(name, "ssr") })
		result.ServerHelpers = slices.DeleteFunc(slices.Clone(p.helpers), func(name string) bool { return !strings.HasPrefix(name, "ssr") })
	}
	return result
}

// cut returns what has been written, and starts afresh.
func (p *printer) cut() Code {
	c := Code{Text: string(p.out), Mappings: slices.Clone(p.mappings)}
	p.out = p.out[:0]
	p.mappings = p.mappings[:0]
	return c
}

func (p *printer) signature() {
	name, parameters := "function render", "(_ctx, _cache"
	if p.options.Server {
		name, parameters = "function ssrRender", "(_ctx, _push, _parent, _attrs"
	}
	if p.options.Inline {
		p.write(parameters)
		p.write(") => {\n")
		return
	}
	p.write(name)
	p.write(parameters)
	if p.options.Bindings != nil {
		p.write(", $props, $setup, $data, $options")
	}
	p.write(") {\n")
}

func (p *printer) write(text string) { p.out = append(p.out, text...) }

func (p *printer) quote(text string) { p.out = source.AppendQuote(p.out, text) }

func (p *printer) helper(h helper) {
	if !slices.Contains(p.helpers, string(h)) {
		p.helpers = append(p.helpers, string(h))
	}
	p.write("_")
	p.write(string(h))
}

// open starts a call of a helper.
func (p *printer) open(h helper) {
	if p.isPure {
		p.write("/*@__PURE__*/")
	}
	p.helper(h)
	p.write("(")
}

// mark says that what follows was generated for a place in the template or, with a length, copied from there.
func (p *printer) mark(origin, length int) {
	p.mappings = append(p.mappings, Mapping{len(p.out), origin, length})
}

func (p *printer) code(c *code) {
	switch c.kind {
	case codeRaw:
		p.write(c.text)
	case codeString:
		p.quote(c.text)
	case codeNumber:
		p.out = strconv.AppendInt(p.out, int64(c.number), 10)
	case codeHelper:
		p.helper(helper(c.text))
	case codeExpression:
		p.expression(c.expr)
	case codeFormat:
		p.format(c.text, c.list)
	case codeJoin:
		p.list(c.list, c.text)
	case codeCall:
		p.open(helper(c.text))
		p.list(c.list, ", ")
		p.write(")")
	case codeArray:
		p.array(c.list)
	case codeObject:
		p.write("{")
		p.list(c.list, ", ")
		p.write("}")
	case codeProperty:
		p.property(c)
	case codeVNode:
		p.vnode(c.vnode)
	case codeGroup:
		p.statement(c)
		p.endPush()
	}
}

func (p *printer) format(pattern string, args []*code) {
	for _, arg := range args {
		at := strings.IndexByte(pattern, '%')
		p.write(pattern[:at])
		p.code(arg)
		pattern = pattern[at+1:]
	}
	p.write(pattern)
}

func (p *printer) list(list []*code, separator string) {
	for i, c := range list {
		if i > 0 {
			p.write(separator)
		}
		p.code(c)
	}
}

func (p *printer) array(list []*code) {
	p.write("[")
	for i, c := range list {
		switch {
		case c.kind == codeNothing:
			continue
		case c.kind != codeString && i > 0:
			p.write(",\n")
		case i > 0:
			p.write(", ")
		}
		p.code(c)
	}
	p.write("]")
}

func (p *printer) property(c *code) {
	switch {
	case c.isComputed():
		p.write("[")
		p.code(c.list[0])
		p.write("]")
	case js.IsWord(c.text):
		p.write(c.text)
	default:
		p.quote(c.text)
	}
	p.write(": ")
	if c.value.kind == codeExpression && c.value.expr.Shape == js.Sequence {
		p.format("(%)", []*code{c.value})
	} else {
		p.code(c.value)
	}
}

func (p *printer) vnode(v *vnode) {
	p.mark(int(v.origin), 0)
	if v.directives != nil {
		p.open(withDirectives)
	}
	if v.isBlock {
		p.write("(")
		p.open(openBlock)
		if v.isUntracked {
			p.write("true")
		}
		p.write("), ")
	}
	// On the server nothing has normalized the props, so elements too take the general way.
	switch isGeneral := v.isComponent || p.options.Server; {
	case v.isBlock && isGeneral:
		p.open(createBlock)
	case v.isBlock:
		p.open(createElementBlock)
	case isGeneral:
		p.open(createVNode)
	default:
		p.open(createElementVNode)
	}
	p.code(v.tag)
	flag := code{kind: codeNumber, number: int32(v.flag)}
	arguments := [...]*code{v.props, v.children, nil, v.dynamicProps}
	if v.flag != 0 {
		arguments[2] = &flag
	}
	nulls := 0
	for _, argument := range arguments {
		if argument == nil {
			nulls++
			continue
		}
		for ; nulls > 0; nulls-- {
			p.write(", null")
		}
		p.write(", ")
		p.code(argument)
	}
	p.write(")")
	if v.isBlock {
		p.write(")")
	}
	if v.directives != nil {
		p.write(", ")
		p.code(v.directives)
		p.write(")")
	}
}
