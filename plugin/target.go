package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/esvue/esvue/compiler"
	compiler3 "github.com/esvue/esvue/compiler/vue3"
	"github.com/esvue/esvue/plugin/internal/component"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/vue2"
	"github.com/esvue/esvue/plugin/internal/vue3"
	"github.com/esvue/esvue/plugin/internal/vue3/jsx"
)

// chooseTarget is the one place that tells the versions of Vue apart. It returns a target also with an error.
func (s *session) chooseTarget(vue vueVersion) (component.Target, error) {
	o := s.options
	version, ok := vue.parse()
	if version.Major < 3 {
		target := &vue2.Target{Compiler: o.Compiler, OptimizeSSR: !o.NoOptimizeSSR}
		switch {
		case !ok && o.Vue != "":
			return target, fmt.Errorf(`the vue option must be a version such as "2.7" or "3.5", not %q`, o.Vue)
		case ok && (version.Major < 2 || version.Minor < 7):
			return target, vue.unsupported(`upgrade with "npm install vue@2.7"`)
		case len(o.CustomElements)+len(o.GlobalTypeFiles) > 0 || o.JSX != JSXOptions{}:
			return target, errors.New("the customElements, globalTypeFiles and jsx options are for Vue 3, but this build is for Vue 2")
		}
		return target, nil
	}

	target := &vue3.Target{
		Compiler: compiler3.Options{
			Version: version, CustomElements: o.CustomElements, Delimiters: o.Compiler.Delimiters,
			Comments: o.Compiler.Comments, KeepWhitespace: o.Compiler.Whitespace == compiler.WhitespacePreserve,
		},
		JSX:      jsx.Options{TransformOn: o.JSX.TransformOn, NoMergeProps: o.JSX.NoMergeProps, NoObjectSlots: o.JSX.NoObjectSlots},
		Devtools: s.build.InitialOptions.Define["__VUE_PROD_DEVTOOLS__"] == "true",
	}
	for _, path := range o.GlobalTypeFiles {
		target.GlobalTypeFiles = append(target.GlobalTypeFiles, paths.Absolute(s.project.dir, path))
	}
	switch c := o.Compiler; {
	case version.Major > 3:
		return target, vue.unsupported("use a release of esvue that knows it")
	case version.Minor < 3:
		return target, vue.unsupported(`upgrade with "npm install vue@3"`)
	case len(c.Hooks) > 0 || len(c.Directives) > 0 || c.NoOptimize || c.Whitespace == compiler.WhitespaceRemove || o.NoOptimizeSSR:
		return target, errors.New(`compiler hooks, noOptimize, noOptimizeSSR and the whitespace "remove" are for Vue 2, but this build is for Vue 3`)
	}
	return target, nil
}

// A vueVersion is the Vue that a build is for. It is zero if nothing says which.
type vueVersion struct {
	text   string
	origin string // what says so, as the start of a sentence that ends in the version
}

var versionPattern = regexp.MustCompile(`^[\^~>=v ]*(\d+)(?:\.(\d+))?(?:\.(\d+))?`)

// parse takes a number that is missing to be the latest.
func (v vueVersion) parse() (version compiler3.Version, ok bool) {
	match := versionPattern.FindStringSubmatch(v.text)
	if match == nil {
		return version, false
	}
	number := func(i int) int {
		value, _ := strconv.Atoi(cmp.Or(match[i], "999"))
		return value
	}
	return compiler3.Version{Major: number(1), Minor: number(2), Patch: number(3)}, true
}

func (v vueVersion) unsupported(advice string) error {
	return fmt.Errorf("esvue compiles components for Vue 2.7 and for Vue 3 from 3.3 on, but %s Vue %s: %s", v.origin, v.text, advice)
}

// findVueVersion asks the options, then the package that "vue" stands for, and then the project's package.json.
func (s *session) findVueVersion() vueVersion {
	if s.options.Vue != "" {
		return vueVersion{s.options.Vue, "the vue option names"}
	}
	// An alias may lead to a wrapper, whose version is not Vue's. The Vue that it wraps is then installed too.
	request, _ := s.hooks.Aliases.Apply("vue")
	found := packageOf(request, s.project.dir)
	if found == nil || found.Name != "vue" && found.Name != "@vue/compat" && found.Name != "@vue/runtime-dom" {
		found = paths.FindPackage("vue", s.project.dir)
	}
	if found != nil && found.Version != "" {
		return vueVersion{found.Version, found.Dir + " holds"}
	}
	return declaredVue(s.project.dir)
}

// declaredVue returns the major version that a project depends on, if its package.json names just one.
func declaredVue(dir string) vueVersion {
	project := paths.ReadPackage(dir)
	if project == nil {
		return vueVersion{}
	}
	for _, field := range []string{"dependencies", "devDependencies", "peerDependencies"} {
		list, _ := project.Manifest[field].(map[string]any)
		wanted, _ := list["vue"].(string)
		if match := versionPattern.FindStringSubmatch(wanted); match != nil {
			return vueVersion{match[1], "package.json asks for"}
		}
	}
	return vueVersion{}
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

// checkTarget returns why the target that was chosen when the context was made cannot serve this build, or nil.
func (s *session) checkTarget() error {
	now := s.findVueVersion()
	_, err := s.chooseTarget(now)
	before, _ := s.vue.parse()
	if after, _ := now.parse(); err == nil && before != after && max(before.Major, after.Major) >= 3 {
		return fmt.Errorf("%s Vue %s now, which it did not when this program started: start it again", now.origin, now.text)
	}
	return err
}
