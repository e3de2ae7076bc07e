// Package toolchain knows the tools that esvue replaces: which of them built a project,
// and all that differs between them. That table is in rules.go.
package toolchain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Tool is a program that builds Vue applications.
type Tool string

// The tools whose rules esvue follows.
const (
	Vite    Tool = "vite"
	VueCLI  Tool = "vue-cli"
	Webpack Tool = "webpack"
)

// A Toolchain is the tool that built a project.
type Toolchain struct {
	Tool Tool // empty for a project that shows no sign of any
	// Major is the tool's major version, or 0 if the project does not say. The newest rules then apply.
	Major int
}

// olderThan reports whether the tool is known to be older than a major version.
func (t Toolchain) olderThan(major int) bool {
	return t.Major != 0 && t.Major < major
}

// String returns the form that esvue.json uses: "vite@5", "vue-cli" or "none".
func (t Toolchain) String() string {
	switch {
	case t.Tool == "":
		return "none"
	case t.Major == 0:
		return string(t.Tool)
	}
	return fmt.Sprintf("%s@%d", t.Tool, t.Major)
}

// UnmarshalText reads the form that String returns.
func (t *Toolchain) UnmarshalText(text []byte) error {
	name, version, hasVersion := strings.Cut(string(text), "@")
	major, err := strconv.Atoi(version)
	switch tool := Tool(name); {
	case string(text) == "none":
		*t = Toolchain{}
	case !slices.Contains(byPrecedence, tool) || hasVersion && (err != nil || major < 1):
		return fmt.Errorf(`unknown toolchain %q: it is "vite", "vue-cli", "webpack" or "none", and a tool may have its major version, as in "vite@5"`, text)
	default:
		*t = Toolchain{tool, major}
	}
	return nil
}
