package static_test

import (
	"fmt"
	"log"
	"net/http"
	"testing/fstest"

	"github.com/esvue/esvue/plugin/app/static"
)

func ExampleNew() {
	// In a program, this is an embed.FS under the line //go:embed all:dist.
	dist := fstest.MapFS{
		"dist/assets/app-X7.js":    {Data: []byte("start()")},
		"dist/esvue-manifest.json": {Data: []byte(`{"version": 2, "publicPath": "/ui/", "entries": {"app": {"scripts": ["/ui/assets/app-X7.js"]}}}`)},
	}
	site, err := static.New(dist)
	if err != nil {
		log.Fatal(err)
	}
	http.NewServeMux().Handle("/ui/", site)

	tags, err := site.Tags("app", "r4nd0m")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tags)
	// Output: <script defer src="/ui/assets/app-X7.js" nonce="r4nd0m"></script>
}
