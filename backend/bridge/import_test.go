package bridge

import (
	"encoding/json"
	"strings"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/hosts"
)

func TestNoSecretCrossesInAPreview(t *testing.T) {
	const secret = "tea-shop-0123456789"
	entries, err := hosts.Read(strings.ReplaceAll(`{"mcpServers": {
		"command": {"command": "shop", "args": ["--token", "@@"], "env": {"ANYTHING": "@@"}},
		"address": {"url": "https://shop.invalid/mcp?api_key=@@", "headers": {"Authorization": "Bearer @@"}},
		"refused": {"url": "ftp://clerk:@@@shop.invalid/"}
	}}`, "@@", secret), "")
	if err != nil || len(entries) != 3 {
		t.Fatalf("read %d entries: %v", len(entries), err)
	}
	for _, entry := range entries {
		crossing, err := json.Marshal(importCandidate(core.Candidate{Entry: entry}))
		if err != nil || strings.Contains(string(crossing), secret) {
			t.Errorf("%s crosses as %s (%v)", entry.Server.Name, crossing, err)
		}
	}
}

func TestProseIsToldFromCommands(t *testing.T) {
	for text, want := range map[string]bool{
		"Add this server to your config.": true,
		"First, install the package":      true,
		"uv run python server":            false,
		"Rscript server.R --port one":     false,
		"TOKEN=x node server with flags":  false,
		"Rscript serve the tools.R":       false,
	} {
		if got := prose().MatchString(text); got != want {
			t.Errorf("%q is prose: %v", text, got)
		}
	}
}
