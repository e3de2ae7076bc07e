package vue3

// statement writes a statement. Markup and embeds that follow each other go into one template literal.
func (p *printer) statement(c *code) {
	switch c.kind {
	case codeGroup:
		for _, item := range c.list {
			p.statement(item)
		}
	case codeMarkup:
		p.startPush()
		for i := range len(c.text) {
			if b := c.text[i]; b == '`' || b == '$' || b == '\\' {
				p.write(`\`)
			}
			p.out = append(p.out, c.text[i])
		}
	case codeEmbed:
		p.startPush()
		p.write("${")
		p.code(c.value)
		p.write("}")
	default:
		p.endPush()
		p.code(c)
		p.write("\n")
	}
}

func (p *printer) startPush() {
	if !p.isPushing {
		p.write("_push(`")
		p.isPushing = true
	}
}

func (p *printer) endPush() {
	if p.isPushing {
		p.write("`)\n")
		p.isPushing = false
	}
}
