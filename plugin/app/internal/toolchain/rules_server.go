package toolchain

// ServerRules is how a tool's development server passes requests on to other servers.
type ServerRules struct {
	// KeysArePatterns reads every key of the proxy as a regular expression, which may match anywhere in the path.
	KeysArePatterns bool
	// KeysMayBeGlobs reads a key that holds a "*" as a glob.
	KeysMayBeGlobs bool
	// PublicBeforeProxy serves a public file even if a key matches its path.
	PublicBeforeProxy bool

	// ChangeOrigin, Secure and XFwd are the defaults of the options of those names.
	ChangeOrigin, Secure, XFwd bool
	// ShortRuleChangesOrigin turns changeOrigin on for a rule that is written as a string.
	ShortRuleChangesOrigin bool
	// OriginFollowsHost has changeOrigin replace Origin as well as Host.
	OriginFollowsHost bool
}

// Server returns the tool's rules for the development server.
func (t Toolchain) Server() ServerRules {
	switch t.Tool {
	case Vite:
		return ServerRules{Secure: true, ShortRuleChangesOrigin: true}
	case VueCLI:
		return ServerRules{KeysArePatterns: true, PublicBeforeProxy: true, ChangeOrigin: true, XFwd: true}
	case Webpack:
		return ServerRules{KeysMayBeGlobs: true, Secure: true}
	}
	return ServerRules{ChangeOrigin: true, Secure: true, OriginFollowsHost: true}
}
