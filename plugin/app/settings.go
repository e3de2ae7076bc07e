package app

import (
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/plugin/app/internal/imports"
	"github.com/esvue/esvue/plugin/internal/preprocess"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
)

// Settings are the content of esvue.json, which docs/command.md describes.
// Relative paths start at the project's folder.
type Settings struct {
	// Entry is the module that starts the application. The default is the page's module scripts,
	// or else src/main with a script's extension.
	Entry string `json:"entry"`
	// Entries maps a name to a script or an HTML page. They build together and share chunks. It replaces Entry and Page.
	Entries map[string]string `json:"entries"`
	// Page is the HTML to write the built files into. The default is index.html, or else
	// index.html in PublicDir. With neither, a minimal page is written.
	Page string `json:"page"`
	// Pages gives a page to each entry that is a script. The key is its name in Entries, or "app" for Entry.
	Pages map[string]Page `json:"pages"`
	// EntryPoints are files to build in the place of an application, as esbuild would: with no page, public files or manifest.
	EntryPoints []string `json:"entryPoints"`
	// NoPage writes no page, for a server that renders its own.
	NoPage bool `json:"noPage"`
	// Title is htmlWebpackPlugin.options.title. The default is the name in package.json.
	Title string `json:"title"`
	// HTML holds further values for <%= NAME %> in the page.
	HTML map[string]any `json:"html"`

	// PublicDir holds files that are copied as they are. The default is "public".
	PublicDir string `json:"publicDir"`
	// PublicPrefix is the folder in OutDir that they go in. The default is OutDir itself.
	PublicPrefix string `json:"publicPrefix"`
	// OutDir is the output folder. The default is "dist".
	OutDir string `json:"outDir"`
	// AssetsDir is the folder in OutDir for hashed files. The default is "assets".
	AssetsDir string `json:"assetsDir"`
	// PublicPath is the URL of OutDir. The default is "/". With "./" or "" it is relative to the page.
	// It may hold a template action for the server to fill in, such as "{{ .Static }}/".
	PublicPath string `json:"publicPath"`
	// EntryNames, ChunkNames and AssetNames are esbuild's templates for output paths, such as "js/[name]".
	// The default is "[name]-[hash]" in AssetsDir.
	EntryNames string `json:"entryNames"`
	ChunkNames string `json:"chunkNames"`
	AssetNames string `json:"assetNames"`
	// Compress lists the compressed copies to write beside each text file: "gzip" and "br".
	Compress []string `json:"compress"`
	// ViteManifest is the path in OutDir of a manifest in Vite's format, such as ".vite/manifest.json".
	ViteManifest string `json:"viteManifest"`
	// SSRManifest is the path in OutDir of the manifest that the project's Vue reads to render on a server.
	SSRManifest string `json:"ssrManifest"`
	// SourceMaps writes a source map beside each script and stylesheet.
	SourceMaps bool `json:"sourceMaps"`
	// Browserslist replaces the project's own list of browsers.
	Browserslist []string `json:"browserslist"`

	// Alias maps the start of a request to a path that starts with "." or to a package.
	// A key that ends in "$" matches whole requests only, and an empty value is an empty module.
	Alias map[string]string `json:"alias"`
	// Extensions are those that a request may leave out, in order. The default is the tool's.
	Extensions []string `json:"extensions"`
	// MainFields are the fields of a package.json that name its entry, in order. The default is the tool's.
	MainFields []string `json:"mainFields"`
	// Conditions hold in a package's exports, besides the tool's own.
	Conditions []string `json:"conditions"`
	// Modules are folders to search for a request that names no installed package.
	Modules []string `json:"modules"`
	// Define replaces global names with JavaScript: a JSON value or another name.
	Define map[string]string `json:"define"`
	// Loaders maps an extension to one of esbuild's loaders, such as "file" for a URL or "text" for the content.
	Loaders map[string]string `json:"loaders"`
	// Drop removes the calls of "console", or the "debugger" statements.
	Drop []string `json:"drop"`
	// Provide maps a global name to the module, or "module#export", that it stands for.
	Provide map[string]string `json:"provide"`
	// Externals maps a request to the global variable that holds its exports.
	Externals map[string]string `json:"externals"`
	// ImportOnDemand splits up the named imports of each package, as babel-plugin-import does.
	ImportOnDemand map[string]OnDemand `json:"importOnDemand"`

	// SVGSprite adds the SVG files of a folder to a sprite when they are imported.
	SVGSprite SVGSprite `json:"svgSprite"`
	// SVGComponent is the query, such as "?inline", with which an SVG file imports as a component,
	// or "*" for imports with no query. "?component" always works.
	SVGComponent string `json:"svgComponent"`
	// Vuetify imports Vuetify 2's components on use and applies the project's Sass variables.
	// It is on for projects that use vuetify-loader or import "vuetify/lib".
	Vuetify bool `json:"vuetify"`
	// PWA does the work of @vue/cli-plugin-pwa: head tags, a manifest and a service worker.
	// It is on for projects that list that package.
	PWA bool `json:"pwa"`
	// I18n does the work of @intlify/unplugin-vue-i18n.
	I18n I18n `json:"i18n"`
	// Plugins says which of the project's Vite plugins to run.
	Plugins Plugins `json:"plugins"`

	// Unsupported lists what bundle init could not carry over from the tool's config. A build fails unless it is empty.
	Unsupported []string `json:"unsupported"`

	// DevServer holds the address and the proxy of the development server.
	DevServer DevServer `json:"devServer"`

	// Options are the plugin's, with the whitespace mode of the project's former toolchain.
	plugin.Options
}

// A Page is the HTML file of an entry.
type Page struct {
	// Template is the HTML to write the built files into. The default is that of Settings.Page.
	Template string `json:"template"`
	// File is its path in OutDir. The default is the template's base name.
	File string `json:"file"`
	// Title replaces Settings.Title.
	Title string `json:"title"`
}

// OnDemand says where each named export of a package lives. In Module and Style,
// [name] stands for the export's name in kebab-case.
type OnDemand struct {
	// Module is the module whose default export is the named export.
	Module string `json:"module"`
	// Style, if set, is imported along with it.
	Style string `json:"style"`
	// Base, if set, is a stylesheet that every export needs.
	Base string `json:"base"`
}

// SVGSprite holds the options of svg-sprite-loader.
type SVGSprite struct {
	Dir string `json:"dir"`
	// SymbolID is the id of each file's symbol. The default is "[name]".
	SymbolID string `json:"symbolId"`
}

// I18n holds the options of @intlify/unplugin-vue-i18n.
type I18n struct {
	// Include holds globs for the files of messages.
	Include []string `json:"include"`
}

// Plugins says which Vite plugins run, in Node, as part of the build.
type Plugins struct {
	// Config is the Vite config that lists them. With none, no plugin runs.
	Config string `json:"config"`
	// Drop names plugins to leave out. A name "x" also covers those that start with "x:".
	Drop []string `json:"drop"`
}

// store returns the part of the disk cache that has a name, or nil if there is no disk cache.
func (s Settings) store(root, name string) *cache.Store {
	return preprocess.Options{CacheDir: s.Preprocess.CacheDir, NoCache: s.Preprocess.NoCache}.Store(root, name)
}

// onDemand returns ImportOnDemand in the form that package imports takes.
func (s Settings) onDemand() map[string]imports.OnDemand {
	rules := map[string]imports.OnDemand{}
	for name, rule := range s.ImportOnDemand {
		rules[name] = imports.OnDemand(rule)
	}
	return rules
}
