package plugin

import (
	"io/fs"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/extension"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// An editCompiler compiles the file that has just been edited. It implements
// extension.Compiler, and leaves the session's cache of components to builds.
type editCompiler struct{ *session }

// linkFile returns the code to load for a script file.
func (s *session) linkFile(module component.Module, code source.Text) source.Text {
	if s.hooks.DevServer == nil || paths.InPackage(module.Path) {
		return code
	}
	return s.hooks.DevServer.Link(extension.Script{Path: module.Path, Code: code, Dialect: module.Dialect}, nil)
}

// linkPart returns the code to load for one of a component's modules.
func (s *session) linkPart(args api.OnLoadArgs, module component.Module, code source.Text) source.Text {
	if s.hooks.DevServer == nil {
		return code
	}
	owner, _ := s.components.Load(args.Path) // its load has just stored it
	return s.hooks.DevServer.Link(extension.Script{Path: module.Path, Suffix: args.Suffix, Code: code, Dialect: module.Dialect}, owner.(*compiled).Component)
}

func (s *session) announceComponent(c *component.Component) {
	if s.hooks.DevServer == nil {
		return
	}
	if classes, err := s.classesOf(c); err == nil { // the build reports an error when it loads that block
		s.hooks.DevServer.Loaded(c, classes)
	}
}

func (s *session) classesOf(c *component.Component) (extension.Classes, error) {
	classes := extension.Classes{}
	for i, block := range c.Styles {
		if block.ModuleName == "" {
			continue
		}
		sheet, err := s.styles.Compile(styleBlock(c, i), i)
		if err != nil {
			return nil, err
		}
		classes[i] = sheet.Exports
	}
	return classes, nil
}

func (e editCompiler) Client() fs.FS { return e.config.Target.HotClient() }

func (e editCompiler) Refresh() { e.runner.Begin() }

func (e editCompiler) Standby() { e.runner.Standby() }

func (e editCompiler) Component(path string) (*extension.Component, error) {
	file, err := e.readComponent(path)
	if err != nil {
		return nil, err
	}
	e.starting.RLock()
	defer e.starting.RUnlock()
	c := component.Compile(file, paths.Relative(e.project.dir, path), &e.config, e.newInputs(path))
	described := &extension.Component{Component: c, Modules: map[component.PartKind]extension.Script{}}
	if len(c.Errors) > 0 {
		return described, c.Errors
	}
	script, err := e.lowerScript(c.Script)
	if err != nil {
		return described, err
	}
	for kind, module := range map[component.PartKind]component.Module{component.MainPart: c.Main, component.ScriptPart: script, component.TemplatePart: c.Template} {
		if module.Code.Code == "" {
			continue
		}
		suffix := component.Part{Kind: kind}.Suffix()
		rewritten, err := e.rewrite(module, suffix)
		if err != nil {
			return described, err
		}
		described.Modules[kind] = extension.Script{Path: module.Path, Suffix: suffix, Code: rewritten.Code, Dialect: module.Dialect}
	}
	described.Classes, err = e.classesOf(c)
	return described, err
}

func (e editCompiler) Script(path string) (extension.Script, error) {
	file, err := e.readSource(path)
	if err != nil {
		return extension.Script{}, err
	}
	module, rewritten, err := e.compileScriptFile(file)
	return extension.Script{Path: path, Code: rewritten.Code, Dialect: module.Dialect}, err
}

func (e editCompiler) Style(c *extension.Component, index int) (string, error) {
	sheet, err := e.styles.Compile(styleBlock(c.Component, index), index)
	return sheet.CSS.Code, err
}

func (e editCompiler) Stylesheet(path string) (css string, hasExports bool, err error) {
	sheet, err := e.styles.CompileFile(path)
	return sheet.CSS.Code, sheet.Exports != nil, err
}
