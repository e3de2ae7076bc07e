package updates

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/style"
	"github.com/esvue/esvue/sfc"
)

// A ComponentUpdate is the new code of a component.
type ComponentUpdate struct {
	ID string `json:"id"`
	// Started is a key that tells a component whose script has failed from one that is not loaded.
	Started string `json:"started"`
	// Recreate says that instances must be made anew. Otherwise they only render again.
	Recreate bool    `json:"recreate"`
	Main     *Module `json:"main"`
	// Parts holds the script, only with Recreate, and any template from another file, by the main module's request.
	Parts map[string]*Module `json:"parts"`
	// Defaults holds the default exports for its other requests: the classes of a CSS module, or nil for an empty object.
	Defaults map[string]style.Exports `json:"defaults"`
}

// A need is what it takes to bring the instances of a component up to date.
type need uint8

const (
	nothing need = iota
	rerender
	recreate
	reload
)

func compare(shown, next *extension.Component) need {
	sameCode := func(kind component.PartKind) bool {
		return shown.Modules[kind].Code.Code == next.Modules[kind].Code.Code
	}
	switch {
	case describeBlocks(shown) != describeBlocks(next):
		return reload
	case !sameScript(shown, next) || shown.Shape != next.Shape:
		return recreate
	case !sameCode(component.MainPart) || !sameCode(component.TemplatePart) || !maps.EqualFunc(shown.Classes, next.Classes, maps.Equal):
		return rerender
	}
	return nothing
}

func describeBlocks(c *extension.Component) string {
	var b strings.Builder
	for _, block := range c.Blocks {
		fmt.Fprintf(&b, "%q %q", c.File.Content[block.TagStart:block.Start], block.Text.Code)
	}
	return b.String()
}

func hasScriptFile(c *extension.Component) bool {
	return c.Descriptor.Script != nil && c.Descriptor.Script.Src() != ""
}

func sameScript(a, b *extension.Component) bool {
	content := func(block *sfc.Block) string {
		if block == nil {
			return ""
		}
		return block.Lang() + "\x00" + block.Src() + "\x00" + block.Content
	}
	before, after := a.Modules[component.ScriptPart].Code.Code, b.Modules[component.ScriptPart].Code.Code
	return content(a.Descriptor.Script) == content(b.Descriptor.Script) && content(a.Descriptor.ScriptSetup) == content(b.Descriptor.ScriptSetup) &&
		isRearranged(before, after)
}

// isRearranged reports whether two results of one source differ only in blank space and in the order of their imports.
// The space keeps a script on its lines when other blocks grow. unplugin-auto-import changes the order once it has seen a name.
func isRearranged(a, b string) bool {
	words := func(code string) []string {
		var imports, others []string
		for line := range strings.Lines(code) {
			if strings.HasPrefix(line, "import ") {
				imports = append(imports, strings.TrimSpace(line))
			} else {
				others = append(others, strings.Fields(line)...)
			}
		}
		return append(slices.Sorted(slices.Values(imports)), others...)
	}
	return a == b || slices.Equal(words(a), words(b))
}

// updateComponent adds the update that meets a need.
func (p *plan) updateComponent(shown, next *extension.Component, n need) bool {
	if n == reload || n == recreate && (p.injectsMore() || !p.canRecreate(shown, next)) {
		return false
	}
	compiled := p.compileComponent(next, n == recreate)
	p.update.Components = append(p.update.Components, compiled)
	return compiled != nil
}

// injectsMore reports whether the host injects globals of its own, which are in no table.
func (t *Tracker) injectsMore() bool { return len(t.Options.Inject) > 1 }

// canRecreate reports whether a new script can take the place of the old one with no trace of that.
func (t *Tracker) canRecreate(shown, next *extension.Component) bool {
	before, after := t.read(shown.Modules[component.ScriptPart]), t.read(next.Modules[component.ScriptPart])
	isKept := after.index()
	dropsEffect := slices.ContainsFunc(before.takes, func(one take) bool { return one.member == onlyRun && !one.isStylesheet() && !isKept(one) })
	return before.selfContained && after.selfContained && !dropsEffect && !hasScriptFile(shown) && !hasScriptFile(next)
}

// compileComponent returns nil if one of the component's modules cannot run in a page.
func (p *plan) compileComponent(c *extension.Component, withScript bool) *ComponentUpdate {
	update := &ComponentUpdate{
		ID: c.ID, Started: p.startedKey(c.File.Path), Recreate: withScript,
		Main: p.compile(c.Modules[component.MainPart], c.File.Path), Parts: map[string]*Module{}, Defaults: map[string]style.Exports{},
	}
	for request, part := range c.Imports {
		switch {
		case !isBroughtAlong(c.Component, request):
		case part.Kind == component.StylePart:
			update.Defaults[request] = c.Classes[part.Index]
		case part.Kind == component.ScriptPart && !withScript || c.Modules[part.Kind].Code.Code == "":
			update.Defaults[request] = nil
		default:
			update.Parts[request] = p.compile(c.Modules[part.Kind], c.File.Path)
		}
	}
	if update.Main == nil || slices.Contains(slices.Collect(maps.Values(update.Parts)), nil) {
		return nil
	}
	return update
}
