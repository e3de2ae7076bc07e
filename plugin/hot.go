package plugin

import (
	"errors"
	"io/fs"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/style"
)

// hotCompiler implements extension.Compiler. It leaves the session's cache of components to builds.
type hotCompiler struct{ *session }

func (s *session) startHot() {
	if hot := s.hooks.Hot; hot != nil {
		hot.Started(hotCompiler{s})
	}
}

// linkHotFile returns the code to load for a script file.
func (s *session) linkHotFile(_ component.Module, code source.Text) source.Text { return code }

// linkHot returns the code to load for one of a component's modules.
func (s *session) linkHot(args api.OnLoadArgs, module component.Module, code source.Text) source.Text {
	if s.hooks.Hot == nil {
		return code
	}
	return s.hooks.Hot.Link(extension.Script{Path: module.Path, Code: code, Dialect: module.Dialect}, component.ParsePart(args.Suffix).Kind != component.ScriptPart)
}

func (s *session) announceHot(c *component.Component) {
	if s.hooks.Hot == nil {
		return
	}
	if described, err := s.describe(c); err == nil { // the build reports an error when it loads that part
		s.hooks.Hot.Loaded(described)
	}
}

func (s *session) describe(c *component.Component) (*extension.Component, error) {
	faults := c.Errors.Err()
	prepare := func(module component.Module) extension.Script {
		if module.Code.Code == "" {
			return extension.Script{}
		}
		rewritten, err := s.rewrite(module, "")
		faults = errors.Join(faults, err)
		return extension.Script{Path: module.Path, Code: rewritten.Code, Dialect: module.Dialect}
	}
	script, err := s.lowerScript(c.Script)
	faults = errors.Join(faults, err)
	described := &extension.Component{
		Component: c, MainModule: prepare(c.Main),
		ScriptModule: prepare(script), TemplateModule: prepare(c.Template), Classes: map[int]style.Exports{},
	}
	for i, block := range c.Styles {
		if block.ModuleName != "" {
			sheet, err := s.styles.Compile(styleBlock(c, i), i)
			described.Classes[i], faults = sheet.Exports, errors.Join(faults, err)
		}
	}
	return described, faults
}

func (h hotCompiler) Client() fs.FS { return h.config.Target.HotClient() }

func (h hotCompiler) Refresh() { h.runner.Begin() }

func (h hotCompiler) Component(path string) (*extension.Component, error) {
	file, err := h.readComponent(path)
	if err != nil {
		return nil, err
	}
	h.starting.RLock()
	defer h.starting.RUnlock()
	return h.describe(component.Compile(file, paths.Relative(h.project.dir, path), &h.config, h.newInputs(path)))
}

func (h hotCompiler) Style(c *extension.Component, index int) (string, error) {
	sheet, err := h.styles.Compile(styleBlock(c.Component, index), index)
	return sheet.CSS.Code, err
}

func (h hotCompiler) Stylesheet(path string) (css string, hasExports bool, err error) {
	sheet, err := h.styles.CompileFile(path)
	return sheet.CSS.Code, sheet.Exports != nil, err
}
