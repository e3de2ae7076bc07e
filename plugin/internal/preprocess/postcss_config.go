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

	"github.com/esvue/esvue/plugin/internal/paths"
)

// configNames are the files that can hold a PostCSS config, in postcss-loader's order.
var configNames = []string{
	"package.json",
	"postcss.config.js", "postcss.config.mjs", "postcss.config.cjs", "postcss.config.ts", "postcss.config.mts", "postcss.config.cts",
	".postcssrc", ".postcssrc.json", ".postcssrc.js", ".postcssrc.mjs", ".postcssrc.cjs", ".postcssrc.ts", ".postcssrc.yaml", ".postcssrc.yml",
}

// A postcssSetup says what PostCSS has to do for a stylesheet. The zero value is nothing.
type postcssSetup struct {
	config string // the file
	inline bool   // the config is in the process of Hooks.PostCSSHost
	// onlyPrefixes says that autoprefixer would be the only plugin, whose job is done without Node.
	onlyPrefixes bool
}

func (s postcssSetup) runs() bool { return s.config != "" || s.inline }

func (b *build) postcssFor(path string) postcssSetup {
	options, hooks := b.config.Options.PostCSS, b.config.Hooks
	switch {
	case options.Off:
		return postcssSetup{}
	case options.Config != "":
		return postcssSetup{config: b.absolute(options.Config)}
	case b.hasInlinePostCSS():
		return postcssSetup{inline: true}
	case hooks.PackageConfigs && paths.InPackage(path) && b.findPostCSS(postcssSetup{}) != nil:
		return b.nearestConfig(filepath.Dir(path))
	case hooks.RootConfigOnly || paths.InPackage(path) || !strings.HasPrefix(path, b.config.Root+string(filepath.Separator)):
		return b.nearestConfig(b.config.Root)
	}
	return b.nearestConfig(filepath.Dir(path))
}

func (b *build) hasInlinePostCSS() bool {
	if b.config.Hooks.PostCSSHost == nil {
		return false
	}
	host, err := b.config.Hooks.PostCSSHost()
	return host != nil || err != nil // running it reports the error
}

func (b *build) nearestConfig(dir string) postcssSetup {
	return b.configs.Get(dir, func() postcssSetup {
		listed, _ := os.ReadDir(dir) // cheaper than asking for each name that a config can have
		for _, name := range configNames {
			if !slices.ContainsFunc(listed, func(entry os.DirEntry) bool { return entry.Name() == name }) {
				continue
			}
			path := filepath.Join(dir, name)
			config, ok := b.readConfig(path)
			if !ok {
				continue
			}
			if named, only := namesOnlyAutoprefixer(config); only && b.config.AddsPrefixes {
				return postcssSetup{onlyPrefixes: named}
			}
			return postcssSetup{config: path}
		}
		if filepath.Base(dir) == "node_modules" && !strings.HasPrefix(b.config.Root, dir) {
			return b.nearestConfig(b.config.Root)
		}
		if parent := filepath.Dir(dir); parent != dir {
			return b.nearestConfig(parent)
		}
		return postcssSetup{onlyPrefixes: b.config.Hooks.Autoprefixer}
	})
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

// namesOnlyAutoprefixer reports whether a config, in JavaScript, JSON or YAML, names autoprefixer,
// and whether it holds no word that could name another plugin or give an option.
func namesOnlyAutoprefixer(config string) (named, only bool) {
	lexer := js.NewLexer(parse.NewInputString(config))
	for {
		kind, text := lexer.Next()
		switch kind {
		case js.ErrorToken:
			return named, errors.Is(lexer.Err(), io.EOF)
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		}
		switch strings.Trim(string(text), `"'`) {
		case "{", "}", "[", "]", "(", ")", ",", ":", ";", ".", "=", "-",
			"use strict", "module", "exports", "export", "default", "import", "from", "require", "const", "let", "var",
			"plugins", "true":
		case "autoprefixer":
			named = true
		default:
			return named, false
		}
	}
}
