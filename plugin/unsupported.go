package plugin

import (
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
)

// unsupportedPrefix starts a request that fails to resolve. The name of what is not supported follows.
const unsupportedPrefix = "esvue:unsupported:"

// refuseFolderImports makes each call of require.context and import.meta.glob a build error, as it would
// crash in the browser. Each becomes a request that fails, so that esbuild overlooks those in dead branches.
// Package app builds both.
func (s *session) refuseFolderImports(code source.Text, dialect js.Dialect) source.Text {
	if !mayHaveMember(code.Code, "require", "context") && !mayHaveMember(code.Code, "meta", "glob") {
		return code
	}
	tokens, err := js.ScanModule(code.Code, dialect)
	if err != nil {
		return code // esbuild describes syntax errors better
	}
	var edits []source.Edit
	for i := range tokens.List {
		name, next := folderImportAt(tokens, i)
		if _, isDefined := s.build.InitialOptions.Define[name]; name == "" || isDefined {
			continue
		}
		if after := tokens.Text(next); after != "(" && after != "<" {
			return code // it tests for the feature, or supplies it
		}
		edits = append(edits, source.Edit{
			Start: tokens.List[i].Start, End: tokens.List[next-1].End, Text: "require(" + source.Quote(unsupportedPrefix+name) + ")",
		})
	}
	return code.Edit(edits)
}

// folderImportAt returns the name of the function that starts at a token, or "", and the token after it.
func folderImportAt(tokens *js.Tokens, i int) (name string, next int) {
	if tokens.Text(i+1) != "." || tokens.IsMember(i) {
		return "", 0
	}
	if tokens.Text(i) == "require" && tokens.Text(i+2) == "context" {
		return "require.context", i + 3
	}
	method := tokens.Text(i + 4)
	if tokens.Text(i) == "import" && tokens.Text(i+2) == "meta" && tokens.Text(i+3) == "." && (method == "glob" || method == "globEager") {
		return "import.meta." + method, i + 5
	}
	return "", 0
}

// mayHaveMember spares most scripts a scan. It reports whether code has object.member, however it is spaced.
func mayHaveMember(code, object, member string) bool {
	const space = " \t\r\n"
	for {
		_, after, found := strings.Cut(code, object)
		if !found {
			return false
		}
		rest, hasDot := strings.CutPrefix(strings.TrimLeft(after, space), ".")
		if hasDot && strings.HasPrefix(strings.TrimLeft(rest, space), member) {
			return true
		}
		code = after
	}
}

func resolveUnsupported(args api.OnResolveArgs) (api.OnResolveResult, error) {
	return api.OnResolveResult{Errors: []api.Message{{
		Text:  strings.TrimPrefix(args.Path, unsupportedPrefix) + " is not built by the esvue plugin alone",
		Notes: []api.Note{{Text: "Build with the bundle command or with package plugin/app, or import each file."}},
	}}}, nil
}
