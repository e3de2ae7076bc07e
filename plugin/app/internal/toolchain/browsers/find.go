package browsers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/jsonfile"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// Find returns the queries that browserslist would use for a project, or nil if it has none.
// The function read returns the file at a path, or nil if there is none.
func Find(root string, env map[string]string, read func(path string) (*source.File, error)) ([]string, error) {
	if queries := env["BROWSERSLIST"]; queries != "" {
		return []string{queries}, nil
	}
	environment := cmp.Or(env["BROWSERSLIST_ENV"], env["NODE_ENV"])
	if path := env["BROWSERSLIST_CONFIG"]; path != "" {
		queries, found, err := queriesAt(paths.Absolute(root, path), environment, read)
		if !found && err == nil {
			err = fmt.Errorf("BROWSERSLIST_CONFIG names %s, which holds no list of browsers", path)
		}
		return queries, err
	}
	for dir := range paths.Ancestors(root) {
		for _, name := range []string{"browserslist", ".browserslistrc", "package.json"} {
			if queries, found, err := queriesAt(filepath.Join(dir, name), environment, read); found || err != nil {
				return queries, err
			}
		}
	}
	return nil, nil
}

func queriesAt(path, environment string, read func(path string) (*source.File, error)) (queries []string, found bool, err error) {
	file, err := read(path)
	if file == nil {
		return nil, false, err
	}
	if filepath.Base(path) != "package.json" {
		return queriesInFile(file.Content, environment), true, nil
	}
	var manifest struct{ Browserslist json.RawMessage }
	err = jsonfile.Decode(file.Text(), &manifest)
	return queriesInJSON(manifest.Browserslist, environment), manifest.Browserslist != nil, err
}

// queriesInFile returns the queries of a .browserslistrc file that apply to an environment.
func queriesInFile(config, environment string) []string {
	sections := map[string][]string{}
	current := []string{"defaults"}
	for _, line := range strings.FieldsFunc(config, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			current = strings.Fields(strings.Trim(line, "[]"))
		} else if line != "" {
			for _, name := range current {
				sections[name] = append(sections[name], line)
			}
		}
	}
	if queries, ok := sections[environment]; ok {
		return queries
	}
	return sections["defaults"]
}

// queriesInJSON reads package.json's browserslist: a string, a list, or either for each environment.
func queriesInJSON(value json.RawMessage, environment string) []string {
	var list []string
	if json.Unmarshal(value, &list) == nil {
		return list
	}
	var one string
	if json.Unmarshal(value, &one) == nil {
		return []string{one}
	}
	var byEnvironment map[string]json.RawMessage
	if json.Unmarshal(value, &byEnvironment) != nil {
		return nil
	}
	if own, ok := byEnvironment[environment]; ok {
		return queriesInJSON(own, environment)
	}
	return queriesInJSON(byEnvironment["defaults"], environment)
}
