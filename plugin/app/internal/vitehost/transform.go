package vitehost

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/node"
)

// A stage is a stretch of a module's way through Vite's plugins.
type stage struct {
	name       string
	Groups     []group `json:"groups"`
	LoadGroups []group `json:"loadGroups,omitempty"` // those whose load hook is asked first
	// OnlyIfLoaded is set for a file that Vite would load itself, as a URL.
	OnlyIfLoaded bool `json:"-"`

	isStyle bool
}

// A job is a module at one stage.
type job struct{ id, stage string }

// A result is what plugins made of a module.
type result struct {
	Steps       []step // none if they changed nothing
	IsLoaded    bool
	IsComponent bool // it has become the source of a component

	input   string
	isStyle bool
	watched watchList
}

// A step is some code, and how it maps to that of the step before.
type step struct{ Code, Mappings string }

// apply returns the last step's code, with the origins that it has in the input.
func (r *result) apply(input source.Text) source.Text { return applySteps(input, r.Steps) }

func applySteps(text source.Text, steps []step) source.Text {
	for _, s := range steps {
		mapped, err := source.FromMap(s.Code, s.Mappings, []source.Text{text})
		if s.Mappings == "" || err != nil {
			mapped = aligned(text, s.Code)
		}
		text = mapped
	}
	return text
}

// transform passes a module through a stage. If isTypeScript is set, the types are stripped before a plugin sees it.
// The result is never nil, and lists what to watch even if there is an error.
func (h *Host) transform(id string, s stage, input source.Text, isTypeScript bool) (*result, error) {
	r := &result{input: input.Code, isStyle: s.isStyle}
	p, err := h.ready()
	if err != nil {
		return r, err
	}
	h.known.Store(pathOf(id), true)
	wantsCode := !s.OnlyIfLoaded && p.has("transform", s.Groups)
	if !wantsCode && !p.has("load", s.LoadGroups) {
		return r, nil
	}
	key := job{id, s.name}
	if cached, ok := h.results.Load(key); ok && cached.(*result).input == input.Code {
		return cached.(*result), nil
	}

	params := struct {
		stage
		ID    string  `json:"id"`
		Maps  bool    `json:"maps"`
		Code  *string `json:"code,omitempty"`
		Steps []step  `json:"steps,omitempty"` // that have led to the code
	}{stage: s, ID: id, Maps: h.config.SourceMaps}
	if wantsCode {
		params.Code = &input.Code
	}
	tsconfig := ""
	if isTypeScript {
		tsconfig = h.config.TSConfig(pathOf(id))
	}
	if isTypeScript && p.process.IsRunning() {
		plain, ok := stripTypes(input.Code, tsconfig)
		if !ok {
			return r, nil // esbuild describes the fault when it reads the module
		}
		params.Code = &plain.Code
		params.Steps = []step{plain}
	}
	r.watched, err = h.call(p, node.Request{Function: "transform", Params: params}, key.id+key.stage+tsconfig+input.Code, r)
	if err != nil {
		return r, locate(err, applySteps(input, params.Steps), pathOf(id))
	}
	h.results.Store(key, r)
	return r, nil
}

// StripTypes compiles TypeScript with the options of a tsconfig.json. It reports false if the code is broken.
func StripTypes(code source.Text, tsconfig string) (source.Text, bool) {
	plain, ok := stripTypes(code.Code, tsconfig)
	return applySteps(code, []step{plain}), ok
}

func stripTypes(code, tsconfig string) (plain step, ok bool) {
	stripped := api.Transform(code, api.TransformOptions{
		Loader: api.LoaderTS, TsconfigRaw: tsconfig, Charset: api.CharsetUTF8, LegalComments: api.LegalCommentsInline,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
	})
	plain.Code = string(stripped.Code)
	ok = len(stripped.Errors) == 0 && json.Unmarshal(stripped.Map, &plain) == nil
	return plain, ok
}

// aligned returns code with the origins of the text that it was made from, for a plugin that gives no source map.
// Most plugins add imports at the top and replace a few words, so lines are paired from the end.
func aligned(from source.Text, code string) source.Text {
	head := commonPrefix(from.Code, code)
	var edits []source.Edit
	old, changed := strings.SplitAfter(from.Code[head:], "\n"), strings.SplitAfter(code[head:], "\n")
	end := len(from.Code)
	for len(old) > 1 && len(changed) > 1 {
		line := old[len(old)-1]
		end -= len(line)
		edits = append(edits, difference(end, line, changed[len(changed)-1]))
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	edits = append(edits, difference(head, strings.Join(old, ""), strings.Join(changed, "")))
	slices.Reverse(edits)
	return from.Edit(slices.DeleteFunc(edits, func(e source.Edit) bool { return e.Start == e.End && e.Text == "" }))
}

// difference returns the smallest edit that turns old, which starts at an offset, into changed.
func difference(offset int, old, changed string) source.Edit {
	for old != "" && changed != "" && old[len(old)-1] == changed[len(changed)-1] {
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	head := commonPrefix(old, changed)
	return source.Edit{Start: offset + head, End: offset + len(old), Text: changed[head:]}
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
