package vitehost

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/toolchain/configs"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/node"
)

// A group says where a hook stands among Vite's own.
type group string

const (
	pre   group = "pre"   // before Vite resolves, loads or compiles anything
	early group = "early" // after TypeScript and stylesheets have been compiled, and before components
	late  group = "late"  // after components
	post  group = "post"  // after stylesheets have become scripts
)

// has reports whether a plugin has a hook of a name in one of the groups. Node tests the hook's filter.
func (p *plugins) has(hook string, groups []group) bool {
	return slices.ContainsFunc(p.Hooks[hook], func(g group) bool { return slices.Contains(groups, g) })
}

// notes are what hooks report besides their results.
type notes struct{ Watched, Warnings []string }

// A fault is what a plugin threw.
type fault struct {
	notes
	HostedPlugin string
	Unsupported  bool
	File, Code   string // where it happened, and the code that the hook was given; either may be empty
	Line, Column int
	Offset       *int

	message string
}

func (f *fault) Error() string {
	return fmt.Sprintf("the Vite plugin %s failed: %s", f.HostedPlugin, f.message)
}

// call calls a function of js/host.js, and returns the paths that plugins asked to have watched, even if one failed.
// A recording knows the request by the input, or if that is empty by its Params.
func (h *Host) call(p *plugins, request node.Request, input string, value any) (watched watchList, err error) {
	answer := struct {
		notes
		Value any
	}{Value: value}
	request.Script = script()
	request.About = "a Vite plugin"
	err = p.process.CallWith(input, request, &answer)
	return h.heed(p, answer.notes, err)
}

// heed takes in the notes and the error of a call.
func (h *Host) heed(p *plugins, n notes, err error) (watchList, error) {
	if thrown, ok := errors.AsType[*node.Error](err); ok {
		f := &fault{message: configs.Plain(thrown.Message)}
		_ = json.Unmarshal(thrown.Fields, f) // a field of another type says nothing, and the rest are still read
		n = f.notes
		if f.Unsupported {
			err = h.unsupported(f.HostedPlugin, f.message)
		} else if f.HostedPlugin != "" {
			err = f
		}
	}
	if len(n.Watched)+len(n.Warnings) == 0 {
		return watchList{}, err
	}
	list := newWatchList(n.Watched)
	p.process.DependsOn(slices.Concat(list.files, list.dirs)...)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.warnings = append(h.warnings, n.Warnings...)
	return list, err
}

// notify calls each hook of a name.
func (h *Host) notify(p *plugins, hook string, parameters ...any) (watched watchList, err error) {
	if len(p.Hooks[hook]) == 0 {
		return watched, nil
	}
	watched, err = h.call(p, node.Request{Function: "notify", Params: map[string]any{"name": hook, "parameters": parameters}}, "", nil)
	return watched, h.inConfig(err)
}

// inConfig places a plugin's fault in the config, when there is no better place.
func (h *Host) inConfig(err error) error {
	if f, ok := errors.AsType[*fault](err); ok {
		return h.configError(f.Error())
	}
	return err
}

// locate places a plugin's fault in the text that it was working on, which is in the file at path.
func locate(err error, text source.Text, path string) error {
	f, ok := errors.AsType[*fault](err)
	if !ok {
		return err
	}
	if f.Code != "" {
		text = aligned(text, f.Code)
	}
	if other, _, _ := strings.Cut(f.File, "?"); other != path && f.Line > 0 {
		if file, err := disk.ReadFile(other); err == nil {
			text = file.Text()
		}
	}
	at := 0
	if f.Line > 0 {
		at = (&source.File{Content: text.Code}).Offset(f.Line, f.Column)
	} else if f.Offset != nil {
		at = min(max(*f.Offset, 0), len(text.Code))
	}
	return text.Errorf(at, at, "%s", f.Error())
}
