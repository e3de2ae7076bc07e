package imports

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// aliasOf returns the longest alias that a request starts with.
func (c *Config) aliasOf(request string) string {
	longest := ""
	for alias := range c.Aliases {
		if len(alias) > len(longest) && (request == alias || strings.HasPrefix(request, alias+"/")) {
			longest = alias
		}
	}
	return longest
}

// Locate returns the path that a relative or aliased request in dir stands for, or "".
func (c *Config) Locate(request, dir string) string {
	if paths.IsRelative(request) {
		return filepath.Join(dir, request)
	}
	if alias := c.aliasOf(request); filepath.IsAbs(c.Aliases[alias]) {
		return filepath.Join(c.Aliases[alias], request[len(alias):])
	}
	return ""
}

func (r *rewriter) isFile(request string) bool {
	return paths.IsFile(r.Locate(request, r.dir))
}

// folder finds the folder that a request names.
func (r *rewriter) folder(request string) (string, bool) {
	var candidates []string
	if located := r.Locate(request, r.dir); located != "" {
		candidates = []string{located}
	} else if strings.HasPrefix(request, "/") {
		candidates = []string{filepath.Join(r.Root, request)}
	} else {
		if alias := r.aliasOf(request); alias != "" {
			request = r.Aliases[alias] + request[len(alias):]
		}
		for dir := range paths.Ancestors(r.dir) {
			candidates = append(candidates, filepath.Join(dir, "node_modules", request))
		}
	}
	for _, dir := range candidates {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return dir, true
		}
	}
	return "", false
}

// list returns the sorted, slash-separated names of the files up to depth folders below dir.
// Like webpack and Vite, it leaves out hidden files and follows links.
func (r *rewriter) list(dir string, depth int) []string {
	var names []string
	var walk func(prefix string, above []fs.FileInfo)
	walk = func(prefix string, above []fs.FileInfo) {
		folder := filepath.Join(dir, prefix)
		self, err := os.Stat(folder)
		if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(self, other) }) {
			return
		}
		r.watchDirs = append(r.watchDirs, folder)
		entries, err := os.ReadDir(folder)
		r.problems.Add(err)
		for _, entry := range entries {
			name, isDir := entry.Name(), entry.IsDir()
			if entry.Type()&fs.ModeSymlink != 0 {
				target, err := os.Stat(filepath.Join(folder, name))
				if err != nil {
					continue
				}
				isDir = target.IsDir()
			}
			switch {
			case name[0] == '.' || name == "node_modules":
			case !isDir:
				names = append(names, prefix+name)
			case len(above) < depth:
				walk(prefix+name+"/", append(above, self))
			}
		}
	}
	walk("", nil)
	slices.Sort(names)
	return names
}

// relative returns the request by which the module reaches a file.
func (r *rewriter) relative(file string) string {
	request := paths.Relative(r.dir, file)
	if strings.HasPrefix(request, "../") || filepath.IsAbs(request) {
		return request
	}
	return "./" + request
}

// requests maps every way to ask for one of the files to that file: with and without
// its extension, and by its folder if it is an index.
func (r *rewriter) requests(files []string) map[string]string {
	requests := map[string]string{}
	add := func(request, file string) {
		if _, taken := requests[request]; !taken {
			requests[request] = file
		}
	}
	for _, file := range files {
		add(file, file)
	}
	for _, byFolder := range []bool{false, true} {
		for _, extension := range r.Extensions {
			for _, file := range files {
				stem, ok := strings.CutSuffix(file, extension)
				if folder, base := path.Split(stem); ok && !byFolder {
					add(stem, file)
				} else if ok && base == "index" {
					add(folder, file)
					add(strings.TrimSuffix(folder, "/"), file)
				}
			}
		}
	}
	return requests
}

// An entry is a key of a context and the request that loads it.
type entry struct{ key, request string }

// table returns an object literal that maps keys to functions which call load.
func table(entries []entry, load string) string {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	var b strings.Builder
	for _, e := range entries {
		b.WriteString(source.Quote(e.key) + ":()=>" + load + "(" + source.Quote(e.request) + "),")
	}
	return "{" + b.String() + "}"
}

func newContext(table string, async bool) string {
	if async {
		return `require("esvue:context").createAsync(` + table + ")"
	}
	return `require("esvue:context").create(` + table + ")"
}
