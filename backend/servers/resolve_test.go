package servers_test

import (
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/roster"
	"patchbay/backend/wire"
)

func TestAnUnsetReferenceIsNamed(t *testing.T) {
	b := Open(t).Add(WithEnv("A", "${NOT_SET_ANYWHERE}"))
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageSettings), "${NOT_SET_ANYWHERE}")
}

func TestCredentialsDoNotLeaveInCleartext(t *testing.T) {
	b := Open(t)
	server := config.Server{Name: "s", Transport: config.HTTP, URL: "http://mcp.example/", Headers: []config.Pair{{Name: "X-Api-Key", Value: "k"}}}
	_, err := b.Roster.Save(t.Context(), roster.Edit{Server: server})
	Contains(t, err.Error(), "unencrypted")
	t.Setenv("WHERE", "http://mcp.example/")
	server.URL = "${WHERE}"
	b.Add(server)
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageSettings), "unencrypted")
	server.Name, server.URL, server.AllowCleartext = "allowed", "http://mcp.example/", true
	b.Add(server)
}
