package plugin

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/translations"
)

func (s *session) blockHandler(tag string) BlockHandler {
	if handler, ok := s.options.CustomBlocks[tag]; ok || tag != "i18n" {
		return handler
	}
	return s.compileMessages
}

func (s *session) loadCustomBlock(args api.OnLoadArgs, c *component.Component, block component.Block) api.OnLoadResult {
	module, err := s.blockHandler(block.Type)(CustomBlock{Block: block.Block, Path: args.Path, Text: block.Text.Code})
	if fault, ok := errors.AsType[*js.SyntaxError](err); ok {
		return s.emitter.Failure(block.Text.Errorf(fault.Offset, fault.Offset, "in <%s>: %v", block.Type, err))
	} else if err != nil {
		return s.emitter.Failure(c.File.Errorf(block.TagStart, block.Start, "in <%s>: %v", block.Type, err))
	}
	loader := cmp.Or(module.Loader, api.LoaderJS)
	if loader != api.LoaderJS && loader != api.LoaderJSX && loader != api.LoaderTS && loader != api.LoaderTSX && loader != api.LoaderCSS {
		return api.OnLoadResult{Contents: &module.Contents, Loader: loader} // data, which cannot hold a source map
	}
	var code source.Buffer
	if module.Contents == block.Text.Code {
		code.Append(block.Text)
	} else {
		code.WriteFor(c.File.Text(), block.TagStart, module.Contents)
	}
	return s.emitter.Result(args, code.Text(), loader)
}

// compileMessages handles <i18n> for vue-i18n.
func (s *session) compileMessages(block CustomBlock) (BlockModule, error) {
	if strings.TrimSpace(block.Text) == "" {
		return BlockModule{Contents: "export {}"}, nil
	}
	messages, err := translations.Literal(block.Text, cmp.Or(block.Lang(), strings.TrimPrefix(filepath.Ext(block.Src()), ".")))
	locale, _ := block.Attr("locale")
	return BlockModule{Contents: s.config.Target.MessagesModule(locale.Value, messages, block.Has("global"))}, err
}
