// Package env reads a project's .env files as dotenv and dotenv-expand do.
//
// The parser is our own because the Go ports neither report positions nor expand
// lower-case names, defaults and variables of the process.
package env

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Files names the files that apply to a mode, weakest first.
func Files(mode string) []string {
	return []string{".env", ".env.local", ".env." + mode, ".env." + mode + ".local"}
}

// A Syntax is one of the dialects of dotenv.
type Syntax int

// The dialects. They differ in where a value with no quotes ends.
const (
	// SpaceAndHashEndValue keeps a colour or a URL's fragment, and still allows a comment after a value.
	SpaceAndHashEndValue Syntax = iota
	// HashEndsValue is dotenv from version 15.
	HashEndsValue
	// OneLine is dotenv before version 14. A value is the rest of its line, and a backtick is no quote.
	OneLine
)

// Options say what to load.
type Options struct {
	Dir, Mode string
	Syntax    Syntax
	// Prefixes start the names of the public variables.
	Prefixes []string
	// Environ holds the variables of the process as KEY=value. They win over the files.
	Environ []string
}

func (o Options) isPublic(key string) bool {
	return slices.ContainsFunc(o.Prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// Env holds the variables of a build.
type Env struct {
	// All holds every variable, and Public those that may reach the browser.
	All, Public map[string]string
	// FromFiles names the variables that the files set, in order.
	FromFiles []string
	// NodeEnvInFiles is the NODE_ENV that the files set, and NodeEnvInModeFiles that which the mode's own two set.
	NodeEnvInFiles, NodeEnvInModeFiles string
}

// Load reads the files of a mode. A fault counts only if it touches a public variable,
// because a back end may share the files and read them by other rules.
func Load(o Options) (Env, error) {
	e := &expander{files: map[string]variable{}, done: map[string]string{}, failed: map[string]error{}}
	var problems source.Diagnostics
	result := Env{All: e.done, Public: map[string]string{}}
	for i, name := range Files(o.Mode) {
		path := filepath.Join(o.Dir, name)
		if !paths.IsFile(path) { // a Python environment is often a folder named .env
			continue
		}
		file, err := disk.ReadFile(path)
		if err != nil {
			return Env{}, err
		}
		variables, err := o.parse(file)
		problems.Add(err)
		for _, v := range variables {
			e.files[v.key] = v
			if v.key == "NODE_ENV" && i >= 2 {
				result.NodeEnvInModeFiles = v.value
			}
		}
	}
	result.NodeEnvInFiles = e.files["NODE_ENV"].value
	result.FromFiles = slices.Sorted(maps.Keys(e.files))
	for _, entry := range o.Environ {
		key, value, _ := strings.Cut(entry, "=")
		e.done[key] = value
	}
	for _, key := range result.FromFiles {
		if _, err := e.value(key, 0); o.isPublic(key) {
			problems.Add(err)
		}
	}
	for key, value := range result.All {
		if o.isPublic(key) {
			result.Public[key] = value
		}
	}
	return result, problems.Err()
}

type variable struct {
	key, value string
	file       *source.File
	at         int
}

// errorf returns a diagnostic that does not quote the line, which may hold a secret.
func errorf(file *source.File, at int, format string, args ...any) source.Diagnostic {
	d := file.Errorf(at, at, format, args...)
	d.LineText = ""
	d.Column = 0
	return d
}

func (o Options) parse(file *source.File) ([]variable, error) {
	var variables []variable
	var problems source.Diagnostics
	if at := strings.IndexByte(file.Content, 0); at >= 0 {
		return nil, errorf(file, at, "the file holds a NUL byte; save it as UTF-8")
	}
	for rest := file.Content; !problems.Full(); {
		rest = strings.TrimLeft(rest, " \t\r\n")
		if rest == "" {
			break
		}
		at := len(file.Content) - len(rest)
		line := rest[:lineEnd(rest)]
		separator := strings.IndexAny(line, "=:")
		key := strings.TrimSpace(strings.TrimPrefix(line[:max(separator, 0)], "export "))
		if key == "" || strings.Trim(key, nameBytes+".-") != "" {
			// dotenv skips every line that it cannot read, and people write comments in many ways.
			if o.isPublic(line) {
				problems.Add(errorf(file, at, "expected KEY=value"))
			}
			rest = rest[len(line):]
			continue
		}
		value, after, closed := o.Syntax.readValue(strings.TrimLeft(rest[separator+1:], " \t"))
		if !closed && o.isPublic(key) {
			problems.Add(errorf(file, at, "the quote in the value of %s is never closed", key))
		}
		variables = append(variables, variable{key, value, file, at})
		rest = after
	}
	return variables, problems.Err()
}

const nameBytes = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

func lineEnd(s string) int {
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		return end
	}
	return len(s)
}

// readValue returns the value at the start of s, the lines after it, and whether any quote at its start is closed.
func (syntax Syntax) readValue(s string) (value, rest string, closed bool) {
	line := s[:lineEnd(s)]
	quotes := "\"'`"
	searched := s
	if syntax == OneLine {
		quotes = `"'`
		searched = line
	}
	if s == "" || !strings.Contains(quotes, s[:1]) {
		return syntax.withoutComment(line), s[len(line):], true
	}
	end := closingQuote(searched)
	if syntax == OneLine {
		if trimmed := strings.TrimSpace(line); len(trimmed) > 1 && strings.HasSuffix(trimmed, s[:1]) {
			end = len(trimmed) - 1 // quotes in between are text
		}
	}
	if end < 0 || !endsValue(s[end+1:]) {
		return syntax.withoutComment(line), s[len(line):], end >= 0
	}
	value = strings.ReplaceAll(s[1:end], "\r\n", "\n")
	if s[0] == '"' {
		value = strings.ReplaceAll(value, `\n`, "\n")
	}
	if s[0] == '"' && syntax != OneLine {
		value = strings.ReplaceAll(value, `\r`, "\r")
	}
	return value, s[end+lineEnd(s[end:]):], true
}

// closingQuote returns the index of the quote that closes the one at the start of s, or -1.
// A backslash escapes a quote unless the value ends there, as in 'C:\new\'.
func closingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] && (s[i-1] != '\\' || endsValue(s[i+1:])) {
			return i
		}
	}
	return -1
}

func (syntax Syntax) withoutComment(value string) string {
	switch syntax {
	case HashEndsValue:
		value, _, _ = strings.Cut(value, "#")
	case SpaceAndHashEndValue:
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		if strings.HasPrefix(value, "# ") {
			value = ""
		}
	case OneLine:
	}
	return strings.TrimSpace(value)
}

func endsValue(s string) bool {
	s = strings.TrimLeft(s, " \t")
	return s == "" || s[0] == '\r' || s[0] == '\n' || s[0] == '#'
}
