package config

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

var (
	launchers = []string{
		"npx", "uvx", "uv", "node", "python", "python3", "bun", "bunx", "deno", "pnpm", "dlx", "yarn", "pipx", "tsx",
		"docker", "go", "run", "env", "cmd", "sh", "bash", "java", "dotnet", "cargo",
	}
	blandNames  = []string{"", ".", "index", "main", "server", "mcp", "dist", "build", "src", "bin", "www", "api"}
	nameAffixes = wire.Pattern(`^(mcp-)?(server-)?|(-mcp)?(-server)?(@.*|:.*|\.(m?js|cjs|ts|py|exe|cmd|jar))?$`)
)

// SuggestName derives a short name from the package, script or host.
func (s Server) SuggestName() string {
	var candidates []string
	if address, err := url.Parse(s.URL); err == nil && s.URL != "" {
		if candidates = strings.Split(address.Hostname(), "."); platform.Loopback(address.Hostname()) {
			return strings.TrimSuffix("localhost-"+address.Port(), "-")
		}
	}
	public, _ := s.Hide()
	for _, word := range append([]string{public.Command}, public.Args...) {
		word = strings.ReplaceAll(word, `\`, "/")
		if strings.HasPrefix(word, "-") || strings.ContainsAny(word, "=[<") || word == strings.ToUpper(word) ||
			slices.Contains(launchers, strings.TrimSuffix(path.Base(word), ".exe")) {
			continue
		}
		segments := strings.Split(word, "/")
		slices.Reverse(segments)
		candidates = append(candidates, segments...)
	}
	for _, candidate := range candidates {
		name := nameAffixes().ReplaceAllString(strings.TrimPrefix(candidate, "@"), "")
		if !slices.Contains(blandNames, name) && !strings.Contains(name, "$") && CheckName(name) == nil {
			return name
		}
	}
	return "server"
}
