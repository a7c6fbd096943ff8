package config

import (
	"encoding/json"
	"strings"
	"testing"
)

// A flow's server is approved by the digest of its JSON.
func TestAServerWithNoHostEncodesAsItAlwaysHas(t *testing.T) {
	if encoded, _ := json.Marshal(Server{}.Clone()); strings.Contains(string(encoded), `"as"`) {
		t.Errorf("got %s", encoded)
	}
}

func TestAHostIsOverlaidAndChecked(t *testing.T) {
	saved := Server{Transport: Stdio, Command: "tea", As: "cursor"}
	if kept, replaced := saved.Overlay(Server{}).As, saved.Overlay(Server{As: "gemini"}).As; kept != "cursor" || replaced != "gemini" {
		t.Errorf("got %q and %q", kept, replaced)
	}
	if err := saved.Overlay(Server{As: "teapot"}).Check(); err == nil || !strings.Contains(err.Error(), "claude, openai") {
		t.Errorf("got %v", err)
	}
}
