package toolchain

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Command is a call of a tool in a script of package.json.
type Command struct {
	Tool Tool
	// Env holds the variables that the script sets for it, as NAME=value.
	Env []string
	// Args are the words after the tool's name.
	Args []string
}

var (
	programs      = map[string]Tool{"vite": Vite, "vue-cli-service": VueCLI, "webpack": Webpack, "webpack-cli": Webpack}
	scriptRunners = []string{"npm", "pnpm", "yarn", "bun", "run-p", "run-s", "npm-run-all"}
	// takeNoProgram are commands whose arguments may only look like a tool, as in "rm -rf webpack".
	takeNoProgram = []string{"rm", "rimraf", "echo", "cp", "mv", "cd", "mkdir"}
)

// BuildCommand returns the call of a tool that "npm run build" comes to. If there is no such script,
// it tries those with names such as "build:prod". The result is the zero value if none calls a tool.
func (m Manifest) BuildCommand() Command {
	names := []string{"build"}
	if m.Scripts["build"] == nil {
		names = []string{"build:prod", "build:production", "build:pro", "prod", "production"}
	}
	for _, name := range names {
		if command := m.commandIn(name, nil, map[string]bool{}); command.Tool != "" {
			return command
		}
	}
	return Command{}
}

// Modes returns the modes that any of the project's scripts builds in.
func (m Manifest) Modes() []string {
	modes := map[string]bool{}
	for name := range m.Scripts {
		if command := m.commandIn(name, nil, map[string]bool{}); command.Mode() != "" {
			modes[command.Mode()] = true
		}
	}
	return slices.Sorted(maps.Keys(modes))
}

// commandIn returns the first call that builds, in a script or in the scripts that it runs, or else the zero value.
func (m Manifest) commandIn(name string, env []string, seen map[string]bool) Command {
	script, _ := m.Scripts[name].(string)
	if seen[name] {
		return Command{}
	}
	seen[name] = true
	for _, words := range splitCommands(script) {
		if len(words) == 0 || slices.Contains(takeNoProgram, words[0]) {
			continue
		}
		own := slices.Clone(env)
		runsScripts := false
		for i, word := range words {
			program := strings.TrimSuffix(path.Base(word), ".js")
			switch {
			case runsScripts && m.Scripts[word] != nil:
				if command := m.commandIn(word, own, seen); command.Tool != "" {
					command.Args = append(command.Args, words[i+1:]...)
					return command
				}
			case programs[program] == Webpack || programs[program] != "" && slices.Contains(words[i:], "build"):
				return Command{Tool: programs[program], Env: own, Args: words[i+1:]}
			case slices.Contains(scriptRunners, program):
				runsScripts = true
			case assignment.MatchString(word):
				own = append(own, word)
			}
		}
		if words[0] == "export" || words[0] == "set" {
			env = own
		}
	}
	return Command{}
}

var (
	// assignment leaves out values that only a shell can work out.
	assignment = regexp.MustCompile("^[A-Za-z_]\\w*=[^$`%]*$")
	shellToken = regexp.MustCompile(`[&|;]+|(?:"[^"]*"|'[^']*'|[^\s&|;"'])+`)
	quotedPart = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	modeName   = regexp.MustCompile(`^\w[\w.:-]*$`)
)

// splitCommands splits a line of shell into commands, and those into words.
func splitCommands(script string) [][]string {
	commands := [][]string{nil}
	for _, token := range shellToken.FindAllString(script, -1) {
		if strings.ContainsAny(token[:1], "&|;") {
			commands = append(commands, nil)
			continue
		}
		// npm-run-all takes a script with its arguments as one word, as in "build-only {@}".
		word := strings.TrimSuffix(quotedPart.ReplaceAllString(token, "$1$2"), " {@}")
		commands[len(commands)-1] = append(commands[len(commands)-1], word)
	}
	return commands
}

// Flag returns the last value that the command gives to any of the flags, or "".
func (c Command) Flag(names ...string) string {
	found := ""
	for i, arg := range c.Args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
		if slices.Contains(names, name) {
			found = value
		}
	}
	return found
}

// Entry returns the script that the command tells Vue CLI to start from, or "".
func (c Command) Entry() string {
	for _, arg := range c.Args {
		if c.Tool == VueCLI && !strings.HasPrefix(arg, "-") && slices.Contains([]string{".js", ".ts"}, path.Ext(arg)) {
			return arg
		}
	}
	return ""
}

// Mode returns the mode that the command names, or "".
func (c Command) Mode() string {
	mode := cmp.Or(c.Flag("--mode"), c.Flag("-m"))
	// webpack's own modes only say how to optimize, and a build script that names one still means to deploy.
	if c.Tool == Webpack || !modeName.MatchString(mode) {
		return ""
	}
	return mode
}
