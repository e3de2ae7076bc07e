package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"go.yaml.in/yaml/v3"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/component"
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
	messages, err := messagesCode(block.Text, cmp.Or(block.Lang(), strings.TrimPrefix(filepath.Ext(block.Src()), ".")))
	locale, _ := block.Attr("locale")
	return BlockModule{Contents: s.config.Target.MessagesModule(locale.Value, messages, block.Has("global"))}, err
}

// messagesCode returns messages as a JavaScript literal.
func messagesCode(text, lang string) (string, error) {
	switch lang {
	case "", "json":
		err := json.Unmarshal([]byte(text), new(json.RawMessage))
		if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = &js.SyntaxError{Offset: max(int(fault.Offset)-1, 0), Message: fault.Error()}
		}
		return text, err
	case "json5":
		var reader js.Reader
		literal, err := reader.Read(text, js.Value)
		if err == nil && len(literal.Free) > 0 {
			err = &js.SyntaxError{Offset: int(literal.Free[0].Start), Message: "JSON5 cannot refer to a variable"}
		}
		return literal.Code, err
	case "yaml", "yml":
		var messages any
		if err := yaml.Unmarshal([]byte(text), &messages); err != nil {
			return "", yamlFault(text, err)
		}
		encoded, err := json.Marshal(withStringKeys(messages))
		return string(encoded), err
	}
	return "", fmt.Errorf("messages can be json, json5 or yaml, but not %s", lang)
}

// yamlFault moves the line number, which the library gives only in its message, to an offset.
func yamlFault(text string, err error) error {
	var line int
	if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &line); scanErr != nil {
		return err
	}
	file := source.File{Content: text}
	return &js.SyntaxError{Offset: file.Offset(line, 0), Message: strings.TrimPrefix(err.Error(), fmt.Sprintf("yaml: line %d: ", line))}
}

// withStringKeys makes keys such as 404 fit for JSON.
func withStringKeys(value any) any {
	switch value := value.(type) {
	case map[any]any:
		converted := make(map[string]any, len(value))
		for key, item := range value {
			converted[fmt.Sprint(key)] = withStringKeys(item)
		}
		return converted
	case map[string]any:
		for key, item := range value {
			value[key] = withStringKeys(item)
		}
	case []any:
		for i, item := range value {
			value[i] = withStringKeys(item)
		}
	}
	return value
}
