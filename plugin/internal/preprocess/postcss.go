package preprocess

import (
	"cmp"
	"path/filepath"
	"strconv"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
)

// postcssOptions are the options of js/postcss.js.
type postcssOptions struct {
	Config string `json:"config"` // empty for the inline one
	// Fallback is set for a package's config, whose plugins may not be installed. It is the project's, or empty for none.
	Fallback *string  `json:"fallback,omitempty"`
	Files    []string `json:"files"` // by the numbers in the marks that Input.Inline wrote
}

func (j *job) postcss() (source.Text, error) {
	setup := j.postcssFor(j.in.Path)
	if setup.config != "" {
		if _, err := j.trace.Read(setup.config); err != nil {
			return source.Text{}, j.failure(err)
		}
	}
	p := j.findPostCSS(setup)
	if p == nil {
		return source.Text{}, j.missing("postcss, which "+j.relative(cmp.Or(setup.config, "the config"))+" needs,", "postcss")
	}
	options := postcssOptions{Config: setup.config}
	if paths.InPackage(setup.config) && !paths.InPackage(j.config.Root) {
		options.Fallback = new(j.nearestConfig(j.config.Root).config)
	}
	if err := j.inlineImports(&options); err != nil {
		return source.Text{}, err
	}
	result, err := j.result(j.inNode(task{Tool: "postcss", Options: options, inHost: setup.inline, RecordsReads: !setup.inline}, p))
	if err != nil {
		return source.Text{}, err
	}
	if result.Code == j.entry.Code {
		return j.entry, nil
	}
	return j.stylesheet(result, false), nil
}

// inlineImports sets the text that PostCSS reads.
func (j *job) inlineImports(options *postcssOptions) (err error) {
	if j.in.Inline != nil {
		j.in.Text, err = j.in.Inline(j.in.Text, func(path string) string {
			options.Files = append(options.Files, path)
			return "/*esvue-file " + strconv.Itoa(len(options.Files)-1) + "*/"
		})
	}
	j.entry = j.in.Text
	return err
}

// findPostCSS returns the project's PostCSS. Under pnpm only the tool that depends on it may see one.
func (b *build) findPostCSS(setup postcssSetup) *paths.Package {
	dirs := []string{b.config.Root}
	if setup.config != "" {
		dirs = []string{filepath.Dir(setup.config), b.config.Root}
	}
	for _, user := range []string{"vite", "@vue/cli-service", "postcss-loader"} {
		if p := b.snapshot.Package(user, b.config.Root); p != nil {
			dirs = append(dirs, p.Dir)
		}
	}
	return b.snapshot.Package("postcss", dirs...)
}
