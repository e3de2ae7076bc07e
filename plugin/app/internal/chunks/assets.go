package chunks

import (
	"bytes"
	"path"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"
	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/style"
)

// assets are the files that scripts and stylesheets refer to by URL. esbuild names them after their
// sources and writes those names into URLs as they are, even with a # or a % in them.
type assets struct {
	*folder
	renamed   map[string]string // the path that esbuild chose → ours
	sources   map[string]string // ours → the input
	rewritten atomic.Int32
}

// add takes an asset that one of the builds has made.
func (a *assets) add(file api.OutputFile, output outputFile) {
	old := a.relative(file.Path)
	if _, ok := a.renamed[old]; ok {
		return // a script and a stylesheet use the same one
	}
	// Folders that the template spells out are the user's choice.
	prefix := folderOf(a.options.AssetNames) + "/"
	rest, ok := strings.CutPrefix(old, prefix)
	if !ok {
		prefix = ""
	}
	name := a.reserve(prefix + SafeName(rest))
	a.renamed[old] = name
	if len(output.Inputs) > 0 {
		a.sources[name] = output.Inputs[0].name
	}
	a.put(name, file.Contents, isHashed(a.options.AssetNames))
}

// find returns our path for the asset at the start of a URL's path, and the query or fragment after it.
func (a *assets) find(text string) (name, suffix string) {
	for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], "?#") {
		if name, ok := a.renamed[text[:end]]; ok {
			return name, text[end:]
		}
	}
	return "", ""
}

// rewrite reports whether a module is the URL of an asset, and then has the loader supply the public path.
func (a *assets) rewrite(m *module, in input) bool {
	const longest = 4096
	if len(a.renamed) == 0 || in.Format != "" || len(m.code) > longest {
		return false
	}
	t, _ := js.Scan(m.code, 0) // it has been read once
	last := len(t.List) - 1
	for last > 0 && t.Type(last) != syntax.StringToken && t.Type(last) != syntax.TemplateToken {
		last--
	}
	value, _ := t.StringValue(last)
	rest, ok := strings.CutPrefix(value, a.options.PublicPath)
	name, suffix := a.find(rest)
	if !ok || name == "" || t.Text(last-1) != "=" {
		return false
	}
	url := source.EscapeNonASCII(source.Quote(URL(name) + suffix))
	m.replace(t.List[last].Start, t.List[last].End, runtimeMark+".publicPath+"+url)
	a.rewritten.Add(1)
	return true
}

func (a *assets) checkRewritten(script outputFile) error {
	left := -int(a.rewritten.Load())
	for _, e := range script.Imports {
		if e.Kind == fileLoader {
			left++
		}
	}
	if left > 0 {
		return unexpected("the URLs of %d assets were not found", left)
	}
	return nil
}

// rewriteCSS points a stylesheet in a folder at the assets that have been renamed.
func (a *assets) rewriteCSS(css []byte, dir, publicPath string) []byte {
	if !a.anyRenamed() || !bytes.Contains(css, []byte("url(")) {
		return css
	}
	text := source.Text{Code: string(css)}
	var edits []source.Edit
	for _, r := range style.References(text) {
		target, ok := strings.CutPrefix(r.URL, publicPath)
		if publicPath == "" {
			target = path.Join(dir, target)
		}
		name, suffix := a.find(target)
		if !ok || name == "" || name+suffix == target {
			continue
		}
		if publicPath == "" {
			name = relativeTo(dir, name)
		}
		change := r.Replace(publicPath + URL(name) + suffix)
		// What follows stays in its column, for the source map, unless the URL has grown.
		change.Text += strings.Repeat(" ", max(change.End-change.Start-len(change.Text), 0))
		edits = append(edits, change)
	}
	return []byte(text.Edit(edits).Code)
}

func (a *assets) anyRenamed() bool {
	for old, name := range a.renamed {
		if old != name {
			return true
		}
	}
	return false
}
