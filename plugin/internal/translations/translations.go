// Package translations reads the messages of vue-i18n, in <i18n> blocks and in files.
package translations

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// Literal returns messages as a JavaScript literal. The error may be a *js.SyntaxError, which has its place.
func Literal(text, lang string) (string, error) {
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
