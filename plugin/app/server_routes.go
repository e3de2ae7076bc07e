package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/plugin/app/internal/dev"
	"github.com/esvue/esvue/plugin/app/internal/dev/proxy"
	"github.com/esvue/esvue/plugin/app/internal/toolchain"
)

// routes returns what the settings say about requests. The error is an *Error.
func (b *builder) routes() (*dev.Routes, error) {
	if b.splitter == nil {
		return nil, failure(b.root, errors.New(`the server runs an application, not entry points: set "entry" in esvue.json instead`))
	}
	settings, defaults := b.settings.DevServer, b.toolchain.Server()
	rules := map[string]proxy.Rule{}
	for key, rule := range settings.Proxy {
		rules[key] = rule.withDefaults(defaults)
	}
	table, err := proxy.New(rules)
	if err != nil {
		return nil, failure(b.root, err)
	}
	routes := &dev.Routes{
		Host: cmp.Or(settings.Host, "127.0.0.1"), Port: *cmp.Or(settings.Port, new(8080)), AllowedHosts: settings.AllowedHosts,
		Proxy: table, PublicBeforeProxy: defaults.PublicBeforeProxy,
		PublicPath: b.esbuild.PublicPath, AssetsDir: filepath.ToSlash(b.settings.AssetsDir),
		PublicDir: b.path(b.settings.PublicDir), PublicPrefix: b.settings.PublicPrefix,
		Entries: map[string]string{}, Manifest: filepath.Join(b.outDir(), ManifestName),
	}
	if settings.Backend.Target != "" {
		rule := settings.Backend.withDefaults(toolchain.ServerRules{Secure: true, OriginFollowsHost: true})
		routes.Backend, err = proxy.New(map[string]proxy.Rule{proxy.FallbackKey: rule})
		if err != nil {
			return nil, failure(b.root, fmt.Errorf("devServer.backend: %w", errors.Unwrap(err)))
		}
	}
	for _, layout := range b.siteLayouts() {
		script := layout.script
		if len(b.settings.Entries) == 0 {
			script = cmp.Or(script, b.defaultEntry())
		}
		routes.Entries[layout.name] = strings.TrimPrefix(filepath.ToSlash(script), "./")
		if layout.output != "" {
			routes.Pages = append(routes.Pages, layout.output)
		}
	}
	return routes, nil
}

func (r ProxyRule) withDefaults(defaults toolchain.ServerRules) proxy.Rule {
	changeHost := *cmp.Or(r.ChangeOrigin, new(defaults.ChangeOrigin || r.isShort && defaults.ShortRuleChangesOrigin))
	return proxy.Rule{
		KeyIsPattern: defaults.KeysArePatterns, KeyMayBeGlob: defaults.KeysMayBeGlobs,
		Target: r.Target, PathRewrite: r.PathRewrite, Headers: r.Headers, CookieDomain: r.CookieDomainRewrite,
		ChangeHost: changeHost, ChangeOrigin: changeHost && defaults.OriginFollowsHost, ChangeSocketOrigin: r.RewriteWSOrigin,
		NoSockets: !*cmp.Or(r.WS, new(true)), Insecure: !*cmp.Or(r.Secure, &defaults.Secure), Forwarded: *cmp.Or(r.XFwd, &defaults.XFwd),
	}
}
