package paths

import "strings"

// Exported returns the files that a package's "exports" give for a subpath such as "" or "/themes/dark".
// A manifest's order of conditions is lost when it is read, so they come in the order of conditions.
func (p *Package) Exported(subpath string, conditions ...string) []string {
	exports := p.Manifest["exports"]
	table, _ := exports.(map[string]any)
	key := strings.TrimSuffix("./"+strings.TrimPrefix(subpath, "/"), "/")
	entry, star, ok := BestMatch(table, key)
	if !ok && key == "." {
		entry = exports
	}
	return targets(entry, conditions, star)
}

// targets returns the files of one entry of "exports".
func targets(entry any, conditions []string, star string) (found []string) {
	switch entry := entry.(type) {
	case string:
		found = append(found, strings.ReplaceAll(entry, "*", star))
	case []any:
		for _, choice := range entry {
			found = append(found, targets(choice, conditions, star)...)
		}
	case map[string]any:
		for _, condition := range conditions {
			found = append(found, targets(entry[condition], conditions, star)...)
		}
	}
	return found
}
