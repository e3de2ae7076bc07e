package plugin

import (
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/stylesheet"
)

const nodeEnv = "process.env.NODE_ENV"

func modeOf(options Options, initial *api.BuildOptions) string {
	defined, isDefined := initial.Define[nodeEnv]
	switch {
	case options.Mode != "":
		return options.Mode
	case strings.Trim(defined, `"'`) == "production",
		!isDefined && initial.MinifyWhitespace && initial.MinifyIdentifiers && initial.MinifySyntax:
		return "production"
	}
	return "development"
}

// addDefaults fills in what the host has not set. It copies what it changes, as builds may share it.
func addDefaults(initial *api.BuildOptions, mode string, flags map[string]string) {
	define := map[string]string{}
	if mode != "" {
		define[nodeEnv] = `"` + mode + `"`
	}
	maps.Copy(define, flags)
	maps.Copy(define, initial.Define)
	initial.Define = define

	if initial.ResolveExtensions == nil {
		initial.ResolveExtensions = []string{".tsx", ".ts", ".jsx", ".js", ".vue", ".css", ".json"}
	} else if !slices.Contains(initial.ResolveExtensions, ".vue") {
		initial.ResolveExtensions = append(slices.Clip(initial.ResolveExtensions), ".vue")
	}

	loaders := map[string]api.Loader{}
	for extension := range strings.FieldsSeq(assetExtensions) {
		loaders[extension] = stylesheet.AssetLoader(initial)
	}
	maps.Copy(loaders, initial.Loader)
	initial.Loader = loaders
}

const assetExtensions = `.apng .avif .bmp .cur .gif .ico .jpeg .jpg .png .svg .webp .GIF .JPEG .JPG .PNG .SVG
	.eot .otf .ttf .woff .woff2 .aac .flac .m4a .mov .mp3 .mp4 .ogg .opus .vtt .wav .webm .pdf`
