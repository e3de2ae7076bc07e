// Package app builds a whole Vue application, laid out for Vue CLI or for Vite, with its source
// unedited: the page, public files, environment variables, lazy routes, and webpack's and Vite's imports.
package app

import (
	"context"
	"fmt"
	"html/template"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/plugin/app/internal/web"
	"github.com/esvue/esvue/plugin/internal/messages"
)

// Options says what to build. The zero value builds the application in the working directory
// for production.
type Options struct {
	// Dir is the project's folder.
	Dir string
	// Mode selects the .env files. It is also NODE_ENV if it is "development" or "test".
	// The default is the one that package.json's build script names, or else "production".
	Mode string
	// SettingsFile replaces esvue.json. Unlike that file, it must exist.
	SettingsFile string
	// Configure changes the settings after the file has been read.
	Configure func(*Settings)
	// Esbuild has the last word on esbuild's options, and may add plugins. If it sets entry points,
	// the build gives just their outputs, as esbuild would: no page, public files or manifest.
	Esbuild func(*api.BuildOptions)
	// NoWrite leaves the output in the Result only.
	NoWrite bool

	serving bool // makes any mode but "production" one for development
}

// A Result is a finished build.
type Result struct {
	// OutDir is the absolute path of the output folder.
	OutDir string
	// Files holds the bundle and the page, and not the copies of public files.
	Files []File
	// Page is the path in Files of the default entry's page, or "" if it has none.
	Page string
	// Entry is the default entry: the only one, or "app", or that of index.html, or the first by name.
	Entry Entry
	// Entries holds each entry by its name. That is "app" unless the settings have Entries.
	Entries map[string]Entry
	// Metafile is esbuild's description of the scripts, if it was asked for.
	Metafile string
	Warnings []api.Message
}

// A File is an output of a build.
type File struct {
	Path     string // slash-separated, in the output folder
	Contents []byte
}

// An Entry holds the URLs that a page must load to start one entry of the application.
type Entry struct {
	Scripts []string `json:"scripts"` // to run in this order, once the page has been parsed
	Styles  []string `json:"styles"`
	// Preloads are worth fetching early: scripts that other entries share, and lazy files marked webpackPreload.
	Preloads []string `json:"preloads,omitempty"`
	// Page is the path of the entry's page in the output folder, if it has one.
	Page string `json:"page,omitempty"`
}

// Tags returns the HTML that loads the entry, for the head of a page.
func (e Entry) Tags() template.HTML {
	return web.Entry{Scripts: e.Scripts, Styles: e.Styles, Preloads: e.Preloads}.Tags("")
}

// An Error is a failed build.
type Error struct {
	Errors, Warnings []api.Message
}

// Error returns a line of the form "file:line:column: message" for each error.
func (e *Error) Error() string {
	lines := make([]string, len(e.Errors))
	for i, message := range e.Errors {
		lines[i] = message.Text
		if message.Location != nil {
			lines[i] = fmt.Sprintf("%s:%d:%d: %s", message.Location.File, message.Location.Line, message.Location.Column, message.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// failure returns err as an *Error with paths relative to root.
func failure(root string, err error) *Error {
	return &Error{Errors: messages.From(root, err)}
}

// Build builds a project and writes the output folder. If it fails, the error is an *Error
// and the folder stays as it was.
func Build(options Options) (*Result, error) {
	return BuildContext(context.Background(), options)
}

// BuildContext is Build with a way to stop. If ctx ends first, the folder stays as it was.
func BuildContext(ctx context.Context, options Options) (*Result, error) {
	b, err := newBuilder(options, nil)
	if err != nil {
		return nil, err
	}
	defer b.close()
	defer context.AfterFunc(ctx, b.context.Cancel)()
	return b.buildAndWrite(ctx)
}

// Inspect describes how a project compiles one of its components: the blocks, the optimized
// syntax tree of the template and the generated module. The error is an *Error.
func Inspect(path string, options Options) (string, error) {
	p, err := loadProject(options)
	if err != nil {
		return "", err
	}
	text, err := plugin.Inspect(p.path(path), p.vueConfig().Options)
	if err != nil {
		return "", failure(p.root, err)
	}
	return text, nil
}
