package constant

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/esvue/esvue/compiler/internal/markup"
	"github.com/esvue/esvue/compiler/internal/names"
	"github.com/esvue/esvue/internal/source"
)

// IsNullish reports whether a value is null or undefined.
func IsNullish(value Value) bool { return value == nil || value == undefined{} }

// IsTruthy reports whether a value counts as true.
func IsTruthy(value Value) bool {
	return !IsNullish(value) && value != false && value != "" && value != 0.0
}

// String returns what JavaScript's String(value) does.
func String(value Value) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case undefined:
		return "undefined"
	case float64:
		text, _ := json.Marshal(v + 0) // it writes numbers as JavaScript does, and the sum turns -0 into 0
		return string(text)
	case *object:
		return "[object Object]"
	case *array:
		texts := make([]string, len(v.items))
		for i, item := range v.items {
			if !IsNullish(item) {
				texts[i] = String(item)
			}
		}
		return strings.Join(texts, ",")
	}
	return fmt.Sprint(value)
}

// Display returns the text that an interpolation shows.
func Display(value Value) string {
	switch value.(type) {
	case nil, undefined:
		return ""
	case *array, *object:
		return indentedJSON(value, "\n")
	}
	return String(value)
}

func indentedJSON(value Value, newline string) string {
	var lines []string
	var brackets string
	inner := newline + "  "
	switch v := value.(type) {
	case undefined:
		return "null"
	case string:
		return string(source.AppendStringified(nil, v))
	case *array:
		brackets = "[]"
		for _, item := range v.items {
			lines = append(lines, indentedJSON(item, inner))
		}
	case *object:
		brackets = "{}"
		for _, key := range v.keys {
			if v.values[key] != (undefined{}) {
				lines = append(lines, indentedJSON(key, "")+": "+indentedJSON(v.values[key], inner))
			}
		}
	default:
		return String(value)
	}
	if lines == nil {
		return brackets
	}
	return brackets[:1] + inner + strings.Join(lines, ","+inner) + newline + brackets[1:]
}

// Class returns the attribute that a value of :class makes.
func Class(value Value) string {
	var classes []string
	switch v := value.(type) {
	case string:
		classes = append(classes, v)
	case *array:
		for _, item := range v.items {
			if class := Class(item); class != "" {
				classes = append(classes, class)
			}
		}
	case *object:
		for _, key := range v.keys {
			if IsTruthy(v.values[key]) {
				classes = append(classes, key)
			}
		}
	}
	return strings.TrimSpace(strings.Join(classes, " "))
}

// Style returns the attribute that a value of :style makes.
func Style(value Value) string {
	if text, ok := value.(string); ok {
		return text
	}
	merged := newObject()
	mergeStyle(merged, value)
	var out strings.Builder
	for _, key := range merged.keys {
		switch v := merged.values[key].(type) {
		case string, float64:
			out.WriteString(Declaration(key, String(v)))
		}
	}
	return out.String()
}

func mergeStyle(into *object, value Value) {
	switch v := value.(type) {
	case string:
		for _, d := range markup.Declarations(v) {
			into.set(d.Property, d.Value)
		}
	case *array:
		for _, item := range v.items {
			mergeStyle(into, item)
		}
	case *object:
		for _, key := range v.keys {
			into.set(key, v.values[key])
		}
	}
}

// Declaration returns one property of a style as CSS.
func Declaration(property, value string) string {
	if !strings.HasPrefix(property, "--") {
		property = names.Hyphenate(property)
	}
	if vendor, _, ok := strings.Cut(property, "-"); ok && (vendor == "webkit" || vendor == "moz" || vendor == "ms") {
		property = "-" + property
	}
	return property + ":" + value + ";"
}
