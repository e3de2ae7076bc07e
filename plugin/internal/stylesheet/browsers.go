package stylesheet

import (
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/internal/style"
)

// browsersOf returns the browsers among a build's engines.
func browsersOf(engines []api.Engine) (browsers style.Browsers) {
	fields := map[api.EngineName]*float64{
		api.EngineChrome: &browsers.Chrome, api.EngineEdge: &browsers.Edge, api.EngineFirefox: &browsers.Firefox,
		api.EngineIOS: &browsers.IOS, api.EngineOpera: &browsers.Opera, api.EngineSafari: &browsers.Safari,
	}
	for _, engine := range engines {
		parts := strings.Split(engine.Version+".0", ".")
		version, err := strconv.ParseFloat(parts[0]+"."+parts[1], 64)
		if field := fields[engine.Name]; field != nil && err == nil && (*field == 0 || version < *field) {
			*field = version
		}
	}
	return browsers
}
