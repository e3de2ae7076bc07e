package chunks

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

// link takes apart the result of esbuild's build. For two rare kinds of code, it must build again.
// The program is nil if the result has errors.
func (s *Splitter) link(result *api.BuildResult) (*program, error) {
	s.blocks.wait(result)
	format := s.whole.Format
	// esbuild allows top-level await only in an ES module, and sloppy syntax only elsewhere.
	if at := slices.IndexFunc(result.Errors, isAboutFormat); at >= 0 {
		first := result.Errors[at]
		format = api.FormatESModule
		if s.whole.Format == api.FormatESModule {
			format = api.FormatIIFE
		}
		*result = s.relink(format)
		for i, message := range result.Errors {
			if isAboutFormat(message) {
				result.Errors[i].Text = "an app cannot use both top-level await and syntax that only sloppy mode allows; here is one"
				result.Errors[i].Notes = []api.Note{{Text: "Here is the other:", Location: first.Location}}
			}
		}
	}
	p, err := s.readProgram(result, format)
	if p == nil || !s.options.MinifyIdentifiers {
		return p, err
	}
	// esbuild keeps the names that a with statement uses, but may give the same ones to other variables.
	s.reserved = p.shortPinnedNames()
	if len(s.reserved) == 0 {
		return p, nil
	}
	*result = s.relink(format)
	return s.readProgram(result, format)
}

func isAboutFormat(message api.Message) bool {
	return strings.HasSuffix(message.Text, `with the "iife" output format`) || strings.HasSuffix(message.Text, `"esm" output format due to strict mode`)
}

func (p *program) shortPinnedNames() (names []string) {
	const longestMinified = 3
	for _, m := range p.modules {
		for _, v := range m.Variables {
			if v.Pinned && len(v.Name) <= longestMinified && (v.Kind == variables.Local || v.Kind == variables.TopLevel) {
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// relink builds once more. The other plugins see their loads again, but no start or end.
func (s *Splitter) relink(format api.Format) api.BuildResult {
	options := s.whole
	options.Format = format
	options.Plugins = replay(s.scriptCallbacks)
	result := api.Build(options)
	s.blocks.wait(&result)
	return result
}

func replay(callbacks []func(api.PluginBuild)) []api.Plugin {
	return []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) {
		for _, register := range callbacks {
			register(build)
		}
	}}}
}
