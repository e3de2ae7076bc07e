package plugin

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/messages"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

// A compiled component is kept for as long as nothing that it was made from changes.
type compiled struct {
	*component.Component
	inputs    *inputs
	checkedIn *buildState // the last build that found it current

	stylesReached atomic.Bool // that build has asked for one of its style blocks
}

// component returns the component at path as it is in this build.
func (s *session) component(path string) (*compiled, error) {
	found, _ := s.components.Load(path)
	previous, _ := found.(*compiled)
	if previous != nil && previous.checkedIn == s.current {
		return previous, nil
	}
	file, err := s.readComponent(path)
	if err != nil {
		return nil, err
	}
	next := &compiled{inputs: &inputs{session: s, path: path, types: &s.current.types}, checkedIn: s.current}
	if previous != nil && previous.File.Content == file.Content && next.inputs.repeat(previous.inputs) {
		next.Component = previous.Component
	} else {
		next.inputs = &inputs{session: s, path: path, types: &s.current.types}
		next.Component = component.Compile(file, paths.Relative(s.project.dir, path), &s.config, next.inputs)
	}
	s.components.Store(path, next)
	return next, nil
}

// readComponent returns the text of a .vue file.
func (s *session) readComponent(path string) (*source.File, error) {
	if s.options.ReadComponent == nil {
		return s.readSource(path)
	}
	text, err := s.options.ReadComponent(path)
	return source.NewFile(path, string(text)), err
}

// readSource returns the text of a .vue file or a script file.
func (s *session) readSource(path string) (*source.File, error) {
	if s.hooks.ReadSource != nil {
		return s.hooks.ReadSource(path)
	}
	return disk.ReadFile(path)
}

func (s *session) resolveSelf(args api.OnResolveArgs) (api.OnResolveResult, error) {
	result := api.OnResolveResult{Path: args.Importer, Suffix: strings.TrimPrefix(args.Path, component.SelfPrefix)}
	if s.holdsOnlyRules(args.Importer, component.ParsePart(result.Suffix)) {
		result.PluginData = extension.RulesOnly{}
	}
	return result, nil
}

// holdsOnlyRules reports whether a part is a style block that surely gives scripts nothing and imports no other sheet.
func (s *session) holdsOnlyRules(path string, part component.Part) bool {
	if part.Kind != component.StylePart || s.delivery() != stylesheet.Extract {
		return false
	}
	found, _ := s.components.Load(path)
	c, ok := found.(*compiled)
	if !ok || !c.Has(part) {
		return false
	}
	style := c.Styles[part.Index]
	return style.ModuleName == "" && !style.AsString && !strings.Contains(style.Text.Code, "@import")
}

// loadComponent answers for each of a .vue file's modules, which differ in their suffix.
func (s *session) loadComponent(args api.OnLoadArgs) (api.OnLoadResult, error) {
	query, _, _ := strings.Cut(args.Suffix, "=")
	if query == "?raw" || query == "?url" || args.With["type"] != "" {
		return api.OnLoadResult{}, nil
	}
	if s.current.unusable != nil {
		return api.OnLoadResult{Contents: new("module.exports = {}")}, nil //nolint:nilerr // it has been reported, and no import of this adds another
	}
	c, err := s.component(args.Path)
	if err != nil {
		return s.emitter.Failure(err), nil
	}
	part := component.ParsePart(args.Suffix)
	if !c.Has(part) {
		return api.OnLoadResult{}, fmt.Errorf("the component has no part %s", args.Suffix)
	}
	switch part.Kind {
	case component.ErrorsPart:
		return s.emitter.Failure(c.Errors), nil
	case component.ScriptPart:
		return s.loadScript(args, c.Script), nil
	case component.TemplatePart:
		return s.loadGenerated(args, c.Template), nil
	case component.StylePart:
		c.stylesReached.Store(true)
		return s.styles.Load(args, styleBlock(c.Component, part.Index)), nil
	case component.BlockPart:
		return s.loadCustomBlock(args, c.Component, c.Blocks[part.Index]), nil
	}
	return s.loadMain(args, c), nil
}

func (s *session) loadMain(args api.OnLoadArgs, c *compiled) api.OnLoadResult {
	s.announceComponent(c.Component)
	load := s.loadGenerated
	if c.MainHoldsScript {
		load = s.loadScript
	}
	result := load(args, c.Main)
	result.Warnings = messages.From(s.emitter.Root, slices.Concat(c.Warnings, c.inputs.warnings).Err())
	if paths.InPackage(args.Path) {
		result.Warnings = nil // advice that the user cannot act on
	}
	result.WatchFiles = append(result.WatchFiles, c.inputs.watchFiles...)
	result.WatchDirs = append(result.WatchDirs, c.inputs.watchDirs...)
	return result
}

// unreachedStyleErrors returns the errors of the style blocks that a fault in the script has kept
// esbuild from importing, so that one run reports those of every block.
func (s *session) unreachedStyleErrors(c *compiled) error {
	var faults source.Diagnostics
	for i, style := range c.Styles {
		if c.MainHoldsScript && !c.stylesReached.Load() && style.Path == c.File.Path {
			_, err := s.styles.Compile(styleBlock(c.Component, i), i)
			faults.Add(err)
		}
	}
	return faults.Err()
}

func styleBlock(c *component.Component, index int) stylesheet.Block {
	blocks := make([]stylesheet.Block, len(c.Styles))
	for i, s := range c.Styles {
		blocks[i] = stylesheet.Block{Text: s.Text, Path: s.Path, Lang: s.Lang, ID: c.ID, Scoped: s.Scoped, Module: s.ModuleName != "", AsString: s.AsString}
	}
	block := blocks[index]
	if len(blocks) > 1 {
		block.Siblings = blocks
	}
	return block
}
