// Package env reads a project's .env files as dotenv and dotenv-expand do.
//
// The parser is our own because the Go ports neither report positions nor expand
// lower-case names, defaults and variables of the process.
package env

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/disk"
)

// Files names the files that apply to a mode, weakest first.
func Files(mode string) []string {
	return []string{".env", ".env.local", ".env." + mode, ".env." + mode + ".local"}
}

// Env holds the variables of a build.
type Env struct {
	// Public holds the variables that may reach the browser.
	Public map[string]string
	// NodeEnv is the NODE_ENV that the mode's own files set, if any.
	NodeEnv string
}

// Load reads the files of a mode in dir. Variables in environ, given as KEY=value, win over them.
func Load(dir, mode string, environ []string) (Env, error) {
	e := expander{files: map[string]variable{}, done: map[string]string{}}
	result := Env{Public: map[string]string{}}
	var problems source.Diagnostics
	for i, name := range Files(mode) {
		path := filepath.Join(dir, name)
		// A Python environment is often a folder named .env.
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			continue
		}
		file, err := disk.ReadFile(path)
		if err != nil {
			return Env{}, err
		}
		variables, err := parse(file)
		problems.Add(err)
		for _, v := range variables {
			e.files[v.key] = v
			if v.key == "NODE_ENV" && i >= 2 {
				result.NodeEnv = v.value
			}
		}
	}
	for _, entry := range environ {
		key, value, _ := strings.Cut(entry, "=")
		e.done[key] = value
		if isPublic(key) {
			result.Public[key] = value
		}
	}
	for key := range e.files {
		if isPublic(key) {
			value, err := e.value(key, 0)
			problems.Add(err)
			result.Public[key] = value
		}
	}
	return result, problems.Err()
}

func isPublic(key string) bool {
	return strings.HasPrefix(key, "VUE_APP_") || strings.HasPrefix(key, "VITE_")
}

type variable struct {
	key, value string
	file       *source.File
	at         int
}

// errorf returns a diagnostic that does not quote the line, which may hold a secret.
func errorf(file *source.File, at int, format string, args ...any) source.Diagnostic {
	d := file.Errorf(at, at, format, args...)
	d.LineText, d.Column = "", 0
	return d
}

func parse(file *source.File) ([]variable, error) {
	var variables []variable
	var problems source.Diagnostics
	if at := strings.IndexByte(file.Content, 0); at >= 0 {
		return nil, errorf(file, at, "the file holds a NUL byte; save it as UTF-8")
	}
	for rest := file.Content; !problems.Full(); {
		if rest = strings.TrimLeft(rest, " \t\r\n"); rest == "" {
			break
		}
		at := len(file.Content) - len(rest)
		line := rest[:lineEnd(rest)]
		separator := strings.IndexAny(line, "=:")
		key := strings.TrimSpace(strings.TrimPrefix(line[:max(separator, 0)], "export "))
		if key == "" || strings.Trim(key, nameBytes+".-") != "" {
			// dotenv skips every line that it cannot read, and people write comments in many ways.
			if isPublic(line) {
				problems.Add(errorf(file, at, "expected KEY=value"))
			}
			rest = rest[len(line):]
			continue
		}
		value, after, ok := readValue(strings.TrimLeft(rest[separator+1:], " \t"))
		if !ok {
			problems.Add(errorf(file, at, "the quote in the value of %s is never closed", key))
		}
		variables, rest = append(variables, variable{key, value, file, at}), after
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

// readValue returns the value at the start of s, and the lines after it.
func readValue(s string) (value, rest string, ok bool) {
	if s != "" && strings.IndexByte("\"'`", s[0]) >= 0 {
		end := 1
		for end < len(s) && (s[end] != s[0] || s[end-1] == '\\' && !endsValue(s[end+1:])) {
			end++
		}
		if end == len(s) {
			return "", "", false
		}
		if rest = s[end+1:]; endsValue(rest) {
			value = strings.ReplaceAll(s[1:end], "\r\n", "\n")
			if s[0] == '"' {
				value = strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(value)
			}
			return value, rest[lineEnd(rest):], true
		}
	}
	value, rest = s[:lineEnd(s)], s[lineEnd(s):]
	// A "#" starts a comment only after a space, so that colours and URL fragments survive.
	for _, comment := range []string{" #", "\t#"} {
		value, _, _ = strings.Cut(value, comment)
	}
	if strings.HasPrefix(value, "# ") {
		value = ""
	}
	return strings.TrimSpace(value), rest, true
}

func endsValue(s string) bool {
	s = strings.TrimLeft(s, " \t")
	return s == "" || s[0] == '\r' || s[0] == '\n' || s[0] == '#'
}
