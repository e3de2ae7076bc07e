package app_test

import (
	"fmt"
	"log"
	"os"
	"path"
	"testing/fstest"

	"github.com/esvue/esvue/plugin/app"
)

func ExampleBuild() {
	dir, err := os.MkdirTemp("", "app")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	err = os.CopyFS(dir, fstest.MapFS{
		"src/main.js":  {Data: []byte(`import "@/main.css"; document.title = process.env.BASE_URL`)},
		"src/main.css": {Data: []byte(`body { margin: 0 }`)},
	})
	if err != nil {
		log.Print(err)
		return
	}

	result, err := app.Build(app.Options{Dir: dir, Configure: func(s *app.Settings) {
		s.PublicPath = "/static/"
		s.NoPage = true // the server's own template holds result.Entry.Tags()
	}})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(len(result.Entry.Scripts), "script and", len(result.Entry.Styles), "stylesheet under", path.Dir(result.Entry.Styles[0]))
	// Output: 1 script and 1 stylesheet under /static/assets
}
