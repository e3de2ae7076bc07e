package dev

import (
	"path"

	"github.com/esvue/esvue/plugin/app/internal/chunks"
	"github.com/esvue/esvue/plugin/app/internal/dev/proxy"
	"github.com/esvue/esvue/plugin/app/internal/dev/updates"
	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

// A Project is a loaded application.
type Project struct {
	// Watch says which files to follow. The server supplies its Build and Preview.
	Watch watch.Project
	// Build builds the application in memory. If Watch.Broken is set, it only returns why.
	Build func() *Build

	// A broken project has neither of these.
	Routes  *Routes
	Tracker *updates.Tracker
}

// Routes is what the settings say about requests.
type Routes struct {
	Host         string
	Port         int
	AllowedHosts []string
	Proxy        proxy.Table
	// PublicBeforeProxy serves a public file even if a rule of Proxy covers its path.
	PublicBeforeProxy bool
	// Backend, if set, holds one rule, under proxy.FallbackKey, for the server that renders the pages.
	Backend proxy.Table
	// Entries maps the name of each entry to its script within the project, or to "" if that is not known.
	Entries map[string]string
	// Manifest is the path of the manifest that a build to disk writes.
	Manifest string

	PublicPath   string // starts and ends with a slash
	AssetsDir    string
	PublicDir    string // absolute
	PublicPrefix string // the folder of its files in URLs, with a slash at the end; or empty
	// Pages holds the paths of the pages below PublicPath. The first also answers for unknown paths.
	Pages []string
}

// own returns the path of one of the server's own resources.
func (routes *Routes) own(name string) string { return path.Join(routes.AssetsDir, "@esvue", name) }

// A Build is the outcome of building a project.
type Build struct {
	// Errors holds why it failed, as a terminal shows it. Then only Report is set as well.
	Errors []string
	// Report tells the host of the build. It is called once the pages have heard of it.
	Report func(watch.News)

	Files   map[string][]byte // by path below the public path
	Entries []Entry           // the first is the one that a caller gets who names none
	Lazy    []chunks.Lazy
	// WritePages returns the HTML of each of Routes.Pages, given the URLs of the entries.
	WritePages func(entries map[string]web.Entry) (map[string]string, error)
	// Metafile is esbuild's, and says what each module imports.
	Metafile string
}

// An Entry holds the paths of the files that start an application.
type Entry struct {
	Name            string
	Scripts, Styles []string
	Imports         []string // what it starts from
}
