// Package pwa runs Vue CLI's PWA plugin on a finished build, for the page's tags, the web manifest
// and the service worker. Vite's PWA plugin needs nothing of its own, as it is hosted like any other.
package pwa

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/plugin/internal/node"
)

// Package is the plugin's name on npm.
const Package = "@vue/cli-plugin-pwa"

//go:embed pwa.js
var script string

// An Input is a finished build. Its names are paths in the output folder.
type Input struct {
	Root       string   `json:"root"`
	PublicPath string   `json:"publicPath"`
	Files      []Listed `json:"files"` // public ones and pages included
	Pages      []string `json:"pages"`
}

// A Listed is a file that the service worker may cache.
type Listed struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
	Size   int64  `json:"size"`
}

// ListFile describes the file at path, without holding it in memory.
func ListFile(name, path string) (Listed, error) {
	file, err := os.Open(path)
	if err != nil {
		return Listed{}, err
	}
	defer file.Close()
	digest := xxhash.New()
	size, err := io.Copy(digest, file)
	return Listed{Name: name, Digest: strconv.FormatUint(digest.Sum64(), 16), Size: size}, err
}

// An Output is what the plugin adds to a build.
type Output struct {
	Tags  []Tag
	Files map[string][]byte
	// Worker is the service worker if it has yet to be bundled. Older plugins put theirs in Files.
	Worker *Worker
	// Generated names the service worker if the plugin wrote it from scratch.
	Generated string
	Warnings  []string
	Inputs    []string // the files that it read, besides the config
}

// A Tag is an element for the head of each page.
type Tag struct {
	Name       string
	Attributes [][2]string
}

// A Worker is a service worker to bundle: either Code, or the file Source with Define applied.
type Worker struct {
	Name, Code, Source string
	Define             map[string]string
}

// Head returns the tags as HTML. A URL that starts with built, the public path of the Input,
// starts with publicPath instead, which is written as it is because it may hold a template action.
func (o *Output) Head(built, publicPath string) string {
	var out strings.Builder
	for _, tag := range o.Tags {
		out.WriteString("<" + tag.Name)
		for _, attribute := range tag.Attributes {
			value := html.EscapeString(attribute[1])
			if rest, ok := strings.CutPrefix(attribute[1], built); ok {
				value = publicPath + html.EscapeString(rest)
			}
			out.WriteString(" " + attribute[0] + `="` + value + `"`)
		}
		out.WriteString(">")
	}
	return out.String()
}

// Run runs the plugin in a Node that has the NAME=value pairs of env. As under Vue CLI,
// there is a service worker only if NODE_ENV is "production".
func Run(input Input, env []string) (*Output, error) {
	// The plugin keeps state in its options, so each build gets a new process.
	process, err := node.Start(node.Options{Dir: input.Root, Env: env})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Package, err)
	}
	defer process.Close()
	var output Output
	err = process.Call(node.Request{Script: node.Script{Name: Package, Source: script}, Function: "run", Params: input}, &output)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Package, err)
	}
	return &output, nil
}
