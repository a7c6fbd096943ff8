package session_test

import (
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestOnlyTheGrantInUseIsDeclared(t *testing.T) {
	for _, grant := range []config.Grant{config.AuthorizationCode, config.ClientCredentials, config.Enterprise} {
		server := Served(t, "s", mcptest.Handler(mcptest.Options{Revision: wire.Revision20260728, Capabilities: "{}"}))
		server.OAuth = config.OAuth{Grant: grant, ClientID: "app", ClientSecret: "the-app-secret", Assertion: "the-id-token", IdPTokenURL: server.URL}
		b := Open(t).Add(server)
		b.Text("s", "echo", "")
		declared := b.Seen("s", wire.CallTool)[0].Get("params._meta").Map()["io.modelcontextprotocol/clientCapabilities"].Get("extensions").Map()
		Equal(t, declared["io.modelcontextprotocol/oauth-client-credentials"].Exists(), grant == config.ClientCredentials)
		Equal(t, declared["io.modelcontextprotocol/enterprise-managed-authorization"].Exists(), grant == config.Enterprise)
	}
}
