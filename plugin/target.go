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
	aliases := s.aliases
	if s.hooks.Aliases != nil {
		aliases = s.hooks.Aliases
	}
	request, isAliased := aliases.Apply("vue")
	found := packageOf(request, s.project.dir)
	switch {
	case found == nil:
		return "", ""
	case isAliased && found.Name != "vue" && found.Name != "@vue/compat":
		return "", "" // the host supplies something else, whose version is not Vue's
	}
	return found.Version, found.Dir + " holds"
}

// packageOf returns the package that holds an absolute path, or that a request names. It may be nil.
func packageOf(request, from string) *paths.Package {
	if !filepath.IsAbs(request) {
		name, _ := paths.SplitPackage(request)
		return paths.FindPackage(name, from)
	}
	for dir := range paths.Ancestors(request) {
		if found := paths.ReadPackage(dir); found != nil && found.Manifest != nil {
			return found
		}
	}
	return nil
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
