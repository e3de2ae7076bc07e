package plugin

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/vue2"
)

// chooseTarget is the one place that tells the versions of Vue apart.
func chooseTarget(_ string, options Options) component.Target {
	return &vue2.Target{Compiler: options.Compiler, OptimizeSSR: !options.NoOptimizeSSR}
}

// findVueVersion returns the version to compile for, and what says so. It is "" if nothing does.
func (s *session) findVueVersion() (version, origin string) {
	if s.options.Vue != "" {
		return s.options.Vue, "the vue option names"
	}
	request, from := "vue", s.project.dir
	if alias, ok := s.build.InitialOptions.Alias["vue"]; ok {
		request = alias
		from = s.emitter.Root
	}
	dir, m := packageOf(request, from)
	if m.Name != "vue" && m.Name != "@vue/compat" && request != "vue" {
		return "", "" // the host supplies something else, whose version is not Vue's
	}
	return m.Version, dir + " holds"
}

// packageOf returns the package that holds what a request names.
func packageOf(request, from string) (dir string, m manifest) {
	if !paths.IsRelative(request) && !filepath.IsAbs(request) {
		names := strings.SplitAfterN(request, "/", 3)
		if strings.HasPrefix(request, "@") && len(names) > 1 {
			names[0] += names[1]
		}
		dir, m, _ = findPackage(strings.TrimSuffix(names[0], "/"), from)
		return dir, m
	}
	if !filepath.IsAbs(request) {
		request = filepath.Join(from, request)
	}
	for dir := range paths.Ancestors(request) {
		if m, ok := readManifest(dir); ok {
			return dir, m
		}
	}
	return "", m
}

// checkVueVersion refuses a Vue that cannot run the code we generate.
func (s *session) checkVueVersion() error {
	version, origin := s.findVueVersion()
	if version == "" || version == "2" || strings.HasPrefix(version+".", "2.7.") {
		return nil
	}
	advice := `upgrade with "npm install vue@2.7"`
	if version >= "3" {
		advice = "Vue 3 is not supported"
	}
	return fmt.Errorf("esvue compiles components for Vue 2.7, but %s Vue %s: %s", origin, version, advice)
}
