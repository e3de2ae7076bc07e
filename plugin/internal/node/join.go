package node

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// joinedRequire is the require of the files in a joined script.
const joinedRequire = `const bodies = {}, modules = {}
function load(request) {
  const name = request.startsWith('.') && require('path').basename(request, '.js')
  if (!bodies[name]) return require(request)
  if (!modules[name]) {
    const module = modules[name] = { exports: {} }
    bodies[name](module, module.exports, load)
  }
  return modules[name].exports
}
Object.assign(load, require)
`

// Join makes one script of the files js/*.js in some embedded folders. Each is a CommonJS module,
// which another can require by any relative path that ends in its name. The script has the name and the exports of main.
func Join(main string, folders ...fs.FS) Script {
	var code strings.Builder
	code.WriteString(joinedRequire)
	for _, folder := range folders {
		files, _ := fs.Glob(folder, "js/*.js") // the pattern is sound
		for _, file := range files {
			content, _ := fs.ReadFile(folder, file) // it is embedded
			fmt.Fprintf(&code, "bodies[%q] = function (module, exports, require) {%s\n}\n", strings.TrimSuffix(path.Base(file), ".js"), content)
		}
	}
	fmt.Fprintf(&code, "module.exports = load(%q)", "./"+main)
	return Script{Name: main, Source: code.String()}
}
