package toolchain

import (
	"cmp"

	"github.com/esvue/esvue/plugin/app/internal/toolchain/env"
)

// EnvRules say how a tool reads .env files, and what it shows of them.
type EnvRules struct {
	// Prefixes start the names of the variables that may reach the browser.
	Prefixes []string
	Syntax   env.Syntax
	// ProcessEnv and ImportMetaEnv say how much of those variables each object shows.
	ProcessEnv, ImportMetaEnv Exposure
	// RelativeBase is BASE_URL when the public path is relative.
	RelativeBase string
	// BaseAsWritten is true if BASE_URL ends in a slash only when the setting does.
	BaseAsWritten bool
	// SetsOwnEnv is true if the tool puts every variable, public or not, in its own environment,
	// where postcss.config.js and the like can read it.
	SetsOwnEnv bool
	// NodeEnv returns process.env.NODE_ENV.
	NodeEnv func(Run) string
	// OthersAreProduction is true if a NODE_ENV such as "staging" counts as production.
	OthersAreProduction bool
}

// An Exposure says how code can get at variables through an object.
type Exposure int

// The exposures, from the least.
const (
	Hidden Exposure = iota
	// ByName gives a variable only to code that names it. The tool itself has no such variable,
	// so a package that takes the whole object must not make the values ship.
	ByName
	Whole
)

// A Run is what NODE_ENV can depend on.
type Run struct {
	Mode    string
	Serving bool
	// InShell, InFiles and InModeFiles are the NODE_ENV that the process has, that any of the .env files sets,
	// and that the files named for the mode set.
	InShell, InFiles, InModeFiles string
}

// Env returns the tool's rules for environment variables.
func (t Toolchain) Env() EnvRules {
	own := EnvRules{
		Prefixes: []string{"VUE_APP_", "VITE_"}, ProcessEnv: Whole, ImportMetaEnv: Whole, RelativeBase: "./",
		NodeEnv: nodeEnvByMode, OthersAreProduction: true,
	}
	switch t.Tool {
	case Vite:
		rules := EnvRules{Prefixes: []string{"VITE_"}, Syntax: env.HashEndsValue, ImportMetaEnv: Whole, RelativeBase: "./", NodeEnv: nodeEnvOfVite}
		rules.BaseAsWritten = !t.olderThan(4)
		if t.olderThan(4) {
			rules.NodeEnv = func(r Run) string { return cmp.Or(r.InShell, r.InFiles, r.Mode) }
		}
		return rules
	case VueCLI:
		return EnvRules{
			Prefixes: []string{"VUE_APP_"}, Syntax: env.OneLine, ProcessEnv: Whole, ImportMetaEnv: ByName,
			SetsOwnEnv: true, NodeEnv: nodeEnvOfVueCLI,
		}
	case Webpack:
		own.ProcessEnv = ByName
		own.ImportMetaEnv = ByName
	}
	return own
}

// nodeEnvOfVite goes by the command and not the mode. A file can only ask for development.
func nodeEnvOfVite(r Run) string {
	if r.Serving || r.InFiles == "development" {
		return cmp.Or(r.InShell, "development")
	}
	return cmp.Or(r.InShell, "production")
}

// nodeEnvOfVueCLI ignores the general files, because Vue CLI has set its default by the time it reads them.
func nodeEnvOfVueCLI(r Run) string {
	if r.Mode == "production" || r.Mode == "test" {
		return cmp.Or(r.InShell, r.InModeFiles, r.Mode)
	}
	return cmp.Or(r.InShell, r.InModeFiles, "development")
}

func nodeEnvByMode(r Run) string {
	switch {
	case r.Mode == "development" || r.Mode == "test" || r.Mode == "production":
		return cmp.Or(r.InModeFiles, r.Mode)
	case r.Serving:
		return cmp.Or(r.InModeFiles, "development")
	}
	return cmp.Or(r.InModeFiles, "production")
}
