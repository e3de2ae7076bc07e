package preprocess

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
)

// configNames are the files that can hold a PostCSS config, in postcss-loader's order.
var configNames = []string{
	"package.json",
	"postcss.config.js", "postcss.config.mjs", "postcss.config.cjs", "postcss.config.ts", "postcss.config.mts", "postcss.config.cts",
	".postcssrc", ".postcssrc.json", ".postcssrc.js", ".postcssrc.mjs", ".postcssrc.cjs", ".postcssrc.ts", ".postcssrc.yaml", ".postcssrc.yml",
}

// postcssConfig returns the config file for a stylesheet, or "" if PostCSS has nothing to do.
func (b *build) postcssConfig(path string) string {
	options := b.config.Options.PostCSS
	switch {
	case options.Off:
		return ""
	case options.Config != "":
		return b.absolute(options.Config)
	case files.InPackage(path) || !strings.HasPrefix(path, b.config.Root+string(filepath.Separator)):
		return b.nearestConfig(b.config.Root) // a package's own config was for building that package
	}
	return b.nearestConfig(filepath.Dir(path))
}

func (b *build) nearestConfig(dir string) string {
	return b.configs.Get(dir, func() string {
		listed := listDir(dir)
		for _, name := range configNames {
			if !slices.Contains(listed, name) {
				continue
			}
			path := filepath.Join(dir, name)
			if config, ok := b.readConfig(path); ok && b.config.AddsPrefixes && isOnlyAutoprefixer(config) {
				return ""
			} else if ok {
				return path
			}
		}
		if parent := filepath.Dir(dir); parent != dir {
			return b.nearestConfig(parent)
		}
		return ""
	})
}

// listDir costs less than asking for each name that a config can have.
func listDir(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1)
	return names
}

// readConfig returns the text of the config in a file, if it holds one.
func (b *build) readConfig(path string) (config string, ok bool) {
	file, err := b.snapshot.Trace().Read(path)
	if err != nil {
		return "", false
	}
	if filepath.Base(path) != "package.json" {
		return file.Content, true
	}
	var manifest map[string]json.RawMessage
	if !strings.Contains(file.Content, `"postcss"`) || json.Unmarshal([]byte(file.Content), &manifest) != nil {
		return "", false
	}
	return string(manifest["postcss"]), manifest["postcss"] != nil
}

// isOnlyAutoprefixer reports whether a config, in JavaScript, JSON or YAML, holds no word that
// could name another plugin or give an option.
func isOnlyAutoprefixer(config string) bool {
	lexer := js.NewLexer(parse.NewInputString(config))
	for {
		kind, text := lexer.Next()
		switch kind {
		case js.ErrorToken:
			return errors.Is(lexer.Err(), io.EOF)
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		}
		switch strings.Trim(string(text), `"'`) {
		case "{", "}", "[", "]", "(", ")", ",", ":", ";", ".", "=", "-",
			"use strict", "module", "exports", "export", "default", "import", "from", "require", "const", "let", "var",
			"plugins", "autoprefixer", "true":
		default:
			return false
		}
	}
}

func (j *job) postcss() (source.Text, error) {
	config := j.postcssConfig(j.in.Path)
	if _, err := j.trace.Read(config); err != nil {
		return source.Text{}, j.failure(err)
	}
	p := j.snapshot.Package("postcss", filepath.Dir(config), j.config.Root)
	if p == nil {
		return source.Text{}, j.missing("postcss, which "+j.relative(config)+" needs,", "postcss")
	}
	j.entry = j.in.Text
	j.pinModule(config)
	r := j.inNode("postcss", p, map[string]string{"config": config})
	r.private = true // a plugin can read any file or variable, and reports only some
	result, err := j.result(r)
	if err != nil {
		for path := range j.modules.Range { // one that no longer loads is not among the result's
			j.out.WatchFiles = append(j.out.WatchFiles, path.(string))
		}
		return source.Text{}, err
	}
	if result.Code == j.entry.Code {
		return j.entry, nil
	}
	return j.stylesheet(result, false), nil
}
