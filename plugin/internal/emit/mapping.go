package emit

import (
	"encoding/base64"
	"net/url"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// mapped returns a module's code followed by its source map, or by the mark that stands for one.
func (e *Emitter) mapped(args api.OnLoadArgs, code source.Text, isCSS bool) string {
	if e.Mark != nil {
		if mark, ok := e.Mark(paths.Relative(e.Root, args.Path)+args.Suffix, code); ok {
			start, end := commentDelimiters(isCSS)
			return code.Code + start + mark + end
		}
	}
	// Where it can, esbuild reads the sources itself, in less time than it would take to decode them.
	return withSourceMap(code, filepath.Dir(args.Path), isCSS, e.EmbedSources)
}

// WithoutMapping returns the contents of a Result without the comment that maps them.
func WithoutMapping(contents string) string {
	at := strings.LastIndexByte(strings.TrimSuffix(contents, "\n"), '\n')
	if comment := contents[min(at+len("\n//"), len(contents)):]; at >= 0 && (strings.HasPrefix(comment, inlineMap) || strings.HasPrefix(comment, MarkStart)) {
		return contents[:at]
	}
	return contents
}

// MarkStart is what each result of Emitter.Mark starts with.
const MarkStart = "esvue-module:"

const inlineMap = "# sourceMappingURL=data:application/json;base64,"

func commentDelimiters(isCSS bool) (start, end string) {
	if isCSS {
		return "\n/*", " */\n"
	}
	return "\n//", "\n"
}

func withSourceMap(code source.Text, dir string, isCSS, withContent bool) string {
	sourceMap := code.SourceMap(func(f *source.File) string {
		return (&url.URL{Path: paths.Relative(dir, f.Path)}).String()
	}, withContent)
	start, end := commentDelimiters(isCSS)
	out := make([]byte, 0, len(code.Code)+len(start+inlineMap+end)+base64.StdEncoding.EncodedLen(len(sourceMap)))
	out = append(append(append(out, code.Code...), start...), inlineMap...)
	out = append(base64.StdEncoding.AppendEncode(out, sourceMap), end...)
	return unsafe.String(unsafe.SliceData(out), len(out)) // nothing else refers to the bytes
}
