package toolchain

import "strings"

// ImportRules say how a tool reads the requests in scripts and the URLs in the page.
type ImportRules struct {
	// DeepRequests lets a variable in import(`./a/${name}.js`) stand for a path with folders.
	// Otherwise it stands for one name.
	DeepRequests bool
	// OpenRequests takes import(`${path}.vue`), which starts with a variable, to mean a file below the importer's folder.
	OpenRequests bool
	// URLVariables says the same of a variable in new URL(`./a/${name}.png`, import.meta.url).
	URLVariables Reach
	// RenamedRequire follows `var load = require`, by which moment finds its locales.
	RenamedRequire bool
	// WebpackComments obeys the comments that choose files and chunks, such as webpackExclude and webpackMode.
	// The comments that leave a request to the browser are obeyed under every tool.
	WebpackComments bool
	// QueriesAreModules makes "./a.png?url" an ES module, which is dropped if unused. Otherwise require gives the URL itself.
	QueriesAreModules bool
	// EmptiesNodeModules gives a package an empty module for any of Node's that has no stand-in installed.
	// Otherwise that is done only for those that can have none, such as fs.
	EmptiesNodeModules bool
	// SheetsExportText makes import css from "./a.css" give the CSS as well as apply it.
	SheetsExportText bool
	// Assets lists the extensions that import as a URL, beyond the images, fonts and media that always do.
	Assets []string
	// RootURLsInTemplates makes <img src="/logo.png"> in a template follow the public path.
	RootURLsInTemplates bool
	// PrefersPublicPage takes public/index.html as the page even if the project has an index.html too.
	PrefersPublicPage bool
	// BundlesPublicPage bundles what a page names even if the page is among the public files.
	BundlesPublicPage bool
}

// A Reach says whether a variable in a computed URL can lead into subfolders.
type Reach uint8

// The reaches, from the narrowest.
const (
	OneName       Reach = iota // never
	WholeSegments              // if it is all that stands between two slashes, or after the last
	AnyPath                    // always
)

// Imports returns the tool's rules.
func (t Toolchain) Imports() ImportRules {
	switch t.Tool {
	case Vite:
		rules := ImportRules{
			QueriesAreModules: true, EmptiesNodeModules: true, SheetsExportText: t.olderThan(5), RootURLsInTemplates: true, BundlesPublicPage: true,
			Assets: strings.Fields(`.jfif .jxl .pjp .pjpeg .txt .webmanifest
				.AVIF .BMP .EOT .ICO .M4A .MOV .MP3 .MP4 .OGG .OTF .PDF .TTF .TXT .WAV .WEBM .WEBP .WOFF .WOFF2`),
		}
		if t.olderThan(6) {
			rules.URLVariables = WholeSegments
		}
		return rules
	case VueCLI, Webpack:
		return ImportRules{
			DeepRequests: true, OpenRequests: true, URLVariables: AnyPath,
			RenamedRequire: true, WebpackComments: true, PrefersPublicPage: t.Tool == VueCLI,
		}
	}
	return ImportRules{DeepRequests: true, WebpackComments: true}
}
