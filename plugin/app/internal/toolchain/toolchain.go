// Package toolchain knows the tools that esvue replaces: which of them built a project,
// and all that differs between them.
package toolchain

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
	// Major is the tool's major version, or 0 if the project does not say.
	Major int
}
