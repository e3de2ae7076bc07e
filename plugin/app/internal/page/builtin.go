package page

import (
	"slices"
	"strings"
	"unicode/utf16"
)

// addBuiltins adds the functions that a template can call by name.
func (f *filler) addBuiltins(globals namespace) {
	each := function(func(a ...any) any { return f.eachItem(argument(a, 0), "forEach", argument(a, 1)) })
	globals["_"] = namespace{"each": each, "forEach": each}
	globals["JSON"] = namespace{"stringify": function(func(a ...any) any { return f.counted(toJSON(argument(a, 0))) })}
	globals["__given"] = function(func(a ...any) any { return adopt(f.Named[toText(argument(a, 0)).String()]) })
	globals["__html"] = function(func(a ...any) any {
		if index, ok := argument(a, 0).(float64); ok && index >= 0 && index < float64(len(f.tags)) {
			f.writeHTML(int(index))
		}
		return nil
	})
	globals["__value"] = function(func(a ...any) any {
		value := toText(argument(a, 0))
		if isTruthy(argument(a, 1)) { // <%- %> escapes even what the author wrote
			value = plain(value.String())
		}
		f.write(f.tags[f.current].start, value)
		return nil
	})
	if f.Require != nil {
		globals["require"] = function(func(a ...any) any {
			url, err := f.Require(toText(argument(a, 0)).String())
			if err != nil {
				f.fail(err.Error(), "")
			}
			return markup(url)
		})
	}
}

// counted returns a text that has been put together, unless the template has grown too much.
func (f *filler) counted(t text) text {
	size := len(t)
	for _, p := range t {
		size += len(p.content) / 64
	}
	if !f.spend(size) {
		return nil
	}
	return t
}

// listProperty returns a property of a list, and whether it is one that templates can use.
func (f *filler) listProperty(list []any, name string) (any, bool) {
	switch name {
	case "length":
		return float64(len(list)), true
	case "forEach", "map", "filter":
		return function(func(a ...any) any { return f.eachItem(list, name, argument(a, 0)) }), true
	case "join":
		return function(func(a ...any) any {
			if len(a) == 0 {
				return f.counted(join(list, markup(",")))
			}
			return f.counted(join(list, toText(a[0])))
		}), true
	case "includes":
		return function(func(a ...any) any {
			return slices.ContainsFunc(list, func(item any) bool { return isEqual(adopt(item), argument(a, 0)) })
		}), true
	}
	return nil, false
}

func (f *filler) eachItem(collection any, method string, callback any) any {
	call, ok := callback.(function)
	if !ok {
		f.fail(method+" needs a function", "")
		return nil
	}
	results := []any{}
	keys, items := entriesOf(collection)
	for i, item := range items {
		result := call(item, keys[i])
		if method != "filter" {
			results = append(results, result)
		} else if isTruthy(result) {
			results = append(results, item)
		}
	}
	if len(results) == 0 && len(items) > 0 {
		if _, isTag := items[0].(builtTag); isTag {
			return []any(nil) // a list of no tags writes nothing
		}
	}
	return results
}

// stringProperty returns a property of a string, and whether it is one that templates can use.
func stringProperty(s, name string) (any, bool) {
	tests := map[string]func(s, part string) bool{"includes": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix}
	changes := map[string]func(string) string{"trim": strings.TrimSpace, "toLowerCase": strings.ToLower, "toUpperCase": strings.ToUpper}
	switch {
	case name == "length":
		return float64(len(utf16.Encode([]rune(s)))), true
	case tests[name] != nil:
		return function(func(a ...any) any { return tests[name](s, toText(argument(a, 0)).String()) }), true
	case changes[name] != nil:
		return function(func(...any) any { return plain(changes[name](s)) }), true
	}
	return nil, false
}
