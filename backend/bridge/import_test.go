package bridge

import (
	"encoding/json"
	"strings"
	"testing"

	"patchbay/backend/hosts"
	"patchbay/backend/servers"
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
		crossing, err := json.Marshal(importCandidate(servers.Candidate{Entry: entry}))
		if err != nil || strings.Contains(string(crossing), secret) {
			t.Errorf("%s crosses as %s (%v)", entry.Server.Name, crossing, err)
		}
	}
}
