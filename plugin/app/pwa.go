package app

import (
	"fmt"
	"maps"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/app/internal/output"
	"github.com/esvue/esvue/plugin/app/internal/pwa"
	"github.com/esvue/esvue/plugin/internal/messages"
)

// addPWA adds the files of Vue CLI's PWA plugin to a result that has all but its pages, and keeps the tags for those.
func (b *builder) addPWA(result *Result) error {
	if !b.settings.PWA {
		return nil
	}
	if b.installed(pwa.Package) == "" {
		if b.publicFile("service-worker.js") != "" {
			return nil // the project has put its own in the plugin's place
		}
		return source.Diagnostic{
			Message: pwa.Package + " is not installed, so returning visitors would stay on the old service worker",
			Hint:    `Install it, or set "pwa" to false in esvue.json.`,
		}
	}
	// Under serve there is no service worker, so the plugin's output does not depend on the build.
	if b.pwa == nil || !b.options.serving {
		if err := b.runPWA(result); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.pwa.Files)) {
		if name != b.pwa.Generated || b.publicFile(name) == "" {
			result.Files = append(result.Files, File{name, b.pwa.Files[name]})
		}
	}
	return nil
}

// pwaHead returns the plugin's tags for a page, if it has run.
func (b *builder) pwaHead(s *site) string {
	if b.pwa == nil {
		return ""
	}
	return b.pwa.Head(b.esbuild.PublicPath, s.publicPath)
}

func (b *builder) runPWA(result *Result) error {
	input := pwa.Input{Root: b.root, PublicPath: b.esbuild.PublicPath, Files: []pwa.Listed{}, Pages: []string{}}
	env := b.addedEnv()
	if b.options.serving {
		env = append(env, "NODE_ENV=development")
	} else if err := b.listForCaching(&input, result); err != nil {
		return err
	}
	added, err := pwa.Run(input, env)
	if err != nil {
		return err
	}
	for _, warning := range added.Warnings {
		result.Warnings = append(result.Warnings, messages.From(b.root, source.Diagnostic{Message: pwa.Package + ": " + warning})...)
	}
	for _, path := range added.Inputs {
		b.inputs.Store(path, false)
	}
	if added.Worker != nil {
		added.Files[added.Worker.Name], err = b.bundleServiceWorker(added.Worker)
	}
	b.pwa = added
	return err
}

// listForCaching lists every file that the output folder will hold.
func (b *builder) listForCaching(input *pwa.Input, result *Result) error {
	add := func(name string, content []byte) {
		input.Files = append(input.Files, pwa.Listed{Name: name, Digest: output.Hash(content), Size: int64(len(content))})
	}
	public, err := b.listPublic(output.RealPath(b.path(b.settings.PublicDir)), b.settings.PublicPrefix, output.RealPath(result.OutDir), nil)
	if err != nil {
		return err
	}
	for _, file := range public {
		listed, err := pwa.ListFile(file.Path, file.From)
		if err != nil {
			return err
		}
		input.Files = append(input.Files, listed)
	}
	for _, file := range result.Files {
		add(file.Path, file.Contents)
	}
	for i, s := range b.sites {
		if s.page == nil {
			continue
		}
		html, err := s.page.HTML(entryAt(s.publicPath, b.splitter.Entries[i]))
		if err != nil {
			return err
		}
		add(s.output, []byte(html))
		input.Pages = append(input.Pages, s.output)
	}
	return nil
}

func (b *builder) bundleServiceWorker(worker *pwa.Worker) ([]byte, error) {
	options := b.forms.nestedOptions()
	options.Outdir = "" // assets become data URLs, as the list of files to cache is complete
	options.Define = merged(options.Define, worker.Define)
	if worker.Source != "" {
		options.EntryPoints = []string{worker.Source}
	} else {
		options.Stdin = &api.StdinOptions{Contents: worker.Code, ResolveDir: b.root, Sourcefile: worker.Name}
	}
	code, err := b.codeOf(b.forms.nestedBuild(options, nil, &b.forms.outputs))
	if err != nil {
		return nil, fmt.Errorf("bundling the service worker: %w", err)
	}
	return code, nil
}
