package app

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"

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
	}
	if settings.Backend.Target != "" {
		rule := settings.Backend.withDefaults(toolchain.ServerRules{Secure: true, OriginFollowsHost: true})
		routes.Backend, err = proxy.NewFallback(rule)
		if err != nil {
			return nil, failure(b.root, fmt.Errorf("devServer.backend: %w", err))
		}
	}
	routes.Entries = map[string]string{"app": path.Clean(cmp.Or(b.settings.Entry, b.firstFile("src/main.js", "src/main.ts")))}
	if !b.settings.NoPage {
		routes.Pages = []string{filepath.Base(cmp.Or(b.settings.Page, "index.html"))}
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
