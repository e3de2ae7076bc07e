package plugin

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// markLazyModules makes () => import("./script") give what Vue and vue-router recognize as a module.
// Without code splitting esbuild gives a plain object, whose default export they would not take.
// Components mark themselves.
func markLazyModules(code source.Text, dialect js.Dialect) source.Text {
	if !strings.Contains(code.Code, "import(") {
		return code
	}
	tokens, err := js.ScanModule(code.Code, dialect)
	if err != nil {
		return code // esbuild describes syntax errors better
	}
	const mark = `.then(m => m.__esModule || !Object.isExtensible(m) ? m : Object.defineProperty(m, "__esModule", { value: true }))`
	var edits []source.Edit
	for i := 1; i+2 < len(tokens.List); i++ {
		// Elsewhere it may be a type, and is not on its way to Vue.
		if before := tokens.Text(i - 1); tokens.Text(i) != "import" || tokens.Text(i+1) != "(" || before != "=>" && before != "return" {
			continue
		}
		end := tokens.List[i+1].Match
		if request, ok := tokens.StringValue(i + 2); ok && !strings.HasSuffix(request, ".vue") && tokens.Text(end+1) != "." {
			edits = append(edits, source.Edit{Start: tokens.List[end].End, End: tokens.List[end].End, Text: mark})
		}
	}
	return code.Edit(edits)
}

// resolveByCase adds the extension to a request that esbuild would get wrong. It ignores case as it
// tries extensions, so beside Card.vue and card.js it takes "./Card" to mean card.js.
func (s *session) resolveByCase(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if strings.ContainsRune(args.Path[strings.LastIndexByte(args.Path, '/'):], '.') || strings.HasSuffix(args.Path, "/") {
		return api.OnResolveResult{}, nil
	}
	path := s.aliases.Locate(args.Path, args.ResolveDir)
	if path == "" || paths.InPackage(path) {
		return api.OnResolveResult{}, nil
	}
	dir := filepath.Dir(path)
	namesakes := s.current.namesakes.Get(dir, func() map[string]bool { return namesakesIn(dir) })
	if !namesakes[strings.ToLower(filepath.Base(path))] {
		return api.OnResolveResult{}, nil
	}
	for _, ending := range []string{"", "/index"} {
		for _, extension := range s.build.InitialOptions.ResolveExtensions {
			if paths.IsFile(path + ending + extension) {
				found := s.build.Resolve(args.Path+ending+extension, api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind})
				return api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix, External: found.External, Errors: found.Errors}, nil
			}
		}
	}
	return api.OnResolveResult{}, nil
}

// namesakesIn returns, in lower case and without extensions, the names that a folder spells in several ways.
func namesakesIn(dir string) map[string]bool {
	entries, _ := os.ReadDir(dir) // esbuild reports what cannot be read
	spellings, namesakes := make(map[string]string, len(entries)), map[string]bool{}
	for _, entry := range entries {
		stem := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		lower := strings.ToLower(stem)
		if other, ok := spellings[lower]; ok && other != stem {
			namesakes[lower] = true
		}
		spellings[lower] = stem
	}
	return namesakes
}
