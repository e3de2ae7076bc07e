// Package browsers turns a project's browserslist into esbuild's engines.
//
// Versions that a query names are taken as written. Queries about usage or age need caniuse's
// data, which changes weekly, so they stand for a fixed set of browsers that is old enough to
// cover them. Too old a target costs a few bytes; too new a one would break a page.
package browsers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

type version struct{ major, minor int }

func (v version) compare(w version) int {
	return cmp.Or(cmp.Compare(v.major, w.major), cmp.Compare(v.minor, w.minor))
}

// A browser has its oldest version with import(), and the version that vague queries stand for.
type browser struct {
	engine          api.EngineName
	oldest, typical version
}

var browsers = []browser{
	{api.EngineChrome, version{64, 0}, version{87, 0}},
	{api.EngineEdge, version{79, 0}, version{88, 0}},
	{api.EngineFirefox, version{67, 0}, version{78, 0}},
	{api.EngineSafari, version{11, 1}, version{14, 0}},
	{api.EngineIOS, version{11, 3}, version{14, 0}},
	{api.EngineOpera, version{51, 0}, version{73, 0}},
}

func browserNamed(name string) (browser, bool) {
	for i, names := range []string{" chrome and_chr chromeandroid android ", " edge ", " firefox ff fx and_ff firefoxandroid ", " safari ", " ios ios_saf ", " opera op_mob "} {
		if strings.Contains(names, " "+name+" ") {
			return browsers[i], true
		}
	}
	return browser{}, false
}

// Engines returns the oldest engines that the queries select, and a note on each query
// that cannot be met.
func Engines(queries []string) (engines []api.Engine, notes []string) {
	s := selection{}
	separators := strings.NewReplacer(" or ", ",", " and ", ",", ">=", " >= ", "<=", " <= ", ">", " > ", "<", " < ")
	for query := range strings.SplitSeq(separators.Replace(strings.ToLower(strings.Join(queries, ","))), ",") {
		if words := strings.Fields(query); len(words) > 0 {
			if note := s.add(words); note != "" {
				notes = append(notes, fmt.Sprintf("browserslist query %q %s", strings.Join(words, " "), note))
			}
		}
	}
	if len(s) == 0 {
		s.addVague(false, browsers...)
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		engines = append(engines, api.Engine{Name: name, Version: fmt.Sprintf("%d.%d", s[name].major, s[name].minor)})
	}
	return engines, notes
}

// Supported lists features that every engine we target has, but that esbuild refuses for some of
// them because of rare bugs, and cannot rewrite.
func Supported() map[string]bool {
	return map[string]bool{"destructuring": true, "dynamic-import": true}
}

type selection map[api.EngineName]version

func (s selection) include(b browser, v version) {
	if v.compare(b.oldest) < 0 {
		v = b.oldest
	}
	if have, ok := s[b.engine]; !ok || v.compare(have) < 0 {
		s[b.engine] = v
	}
}

func (s selection) addVague(oldest bool, list ...browser) {
	for _, b := range list {
		if oldest {
			s.include(b, b.oldest)
		} else {
			s.include(b, b.typical)
		}
	}
}

func (s selection) add(words []string) (note string) {
	words = append(words, "", "")
	if b, ok := browserNamed(words[0]); ok {
		s.addVersion(b, words[1], words[2])
		return ""
	}
	switch words[0] {
	case "not", "node", "current", "maintained", "unreleased": // these add no older browser
	case "defaults", "baseline":
		s.addVague(false, browsers...)
	case "last":
		count, _ := strconv.Atoi(words[1])
		if b, ok := browserNamed(words[2]); ok {
			s.addVague(count > 4, b)
		} else {
			s.addVague(count > 4, browsers...)
		}
	case ">", ">=":
		share, _ := strconv.ParseFloat(strings.TrimSuffix(words[1], "%"), 64)
		s.addVague(share < 0.5, browsers...)
	case "ie", "explorer", "ie_mob", "op_mini", "operamini":
		s.addVague(true, browsers...)
		return "names a browser that lacks ES2015, so the output will not work in it"
	default:
		s.addVague(true, browsers...)
	}
	return ""
}

func (s selection) addVersion(b browser, first, second string) {
	if first == ">" || first == ">=" {
		first = second
	}
	first, _, _ = strings.Cut(first, "-")
	major, minor, _ := strings.Cut(first, ".")
	var v version
	v.major, _ = strconv.Atoi(major) // anything else, such as "<", reaches the oldest version
	v.minor, _ = strconv.Atoi(minor)
	if first == "esr" || first == "tp" {
		v = b.typical
	}
	s.include(b, v)
}
