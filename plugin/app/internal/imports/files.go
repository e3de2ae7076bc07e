package imports

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin/internal/paths"
)

func (r *rewriter) isFile(request string) bool {
	return paths.IsFile(r.Locate(request, r.dir))
}

// isModule reports whether a request names a file, with or without its extension.
func (r *rewriter) isModule(request string) bool {
	return r.isFile(request) || slices.ContainsFunc(r.Extensions, func(extension string) bool {
		return r.isFile(request+extension) || r.isFile(request+"/index"+extension)
	})
}

// folder finds the folder that a request names.
func (r *rewriter) folder(request string) (string, bool) {
	candidates := []string{r.Locate(request, r.dir)}
	if strings.HasPrefix(request, "/") {
		candidates[0] = filepath.Join(r.Root, request)
	} else if candidates[0] == "" && request != "" {
		target, _ := r.Apply(request)
		candidates = slices.Collect(paths.InModules(target, r.dir))
	}
	for _, dir := range candidates {
		if paths.IsFolder(dir) {
			return dir, true
		}
	}
	return "", false
}

// list returns the sorted, slash-separated names of the files up to depth folders below dir.
// Like webpack and Vite, it follows links, and unless told to be exhaustive it leaves out hidden files and packages.
func (r *rewriter) list(dir string, depth int, exhaustive bool) []string {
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
			name := entry.Name()
			isDir := entry.IsDir()
			if entry.Type()&fs.ModeSymlink != 0 {
				target, err := os.Stat(filepath.Join(folder, name))
				if err != nil {
					continue
				}
				isDir = target.IsDir()
			}
			switch {
			case !exhaustive && (name[0] == '.' || name == "node_modules"):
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
	return relativeTo(r.dir, file)
}

func relativeTo(dir, file string) string {
	request := paths.Relative(dir, file)
	if strings.HasPrefix(request, "../") || filepath.IsAbs(request) {
		return request
	}
	return "./" + request
}

// spellings maps every way to ask for one of the files to that file: with and without
// its extension, and by its folder if it is an index.
func (r *rewriter) spellings(files []string) map[string]string {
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
