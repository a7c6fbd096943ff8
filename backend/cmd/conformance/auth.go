package main

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/servers"
)

// clientMetadataURL is the one that the suite expects. Nobody fetches it.
const clientMetadataURL = "https://conformance-test.local/client-metadata.json"

func given(name string) gjson.Result { return gjson.Get(os.Getenv("MCP_CONFORMANCE_CONTEXT"), name) }

// oauthSettings returns what a user would type in from the scenario's context.
func oauthSettings(ctx context.Context, home string) (config.OAuth, error) {
	scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO")
	settings := config.OAuth{
		ClientID: given("client_id").Str, ClientSecret: given("client_secret").Str, ClientMetadataURL: clientMetadataURL,
		DPoP: strings.HasPrefix(scenario, "auth/dpop"),
	}
	switch {
	case strings.HasPrefix(scenario, "auth/client-credentials"):
		settings.Grant = config.ClientCredentials
	case given("valid_jwt").Exists():
		settings.Grant, settings.Assertion = config.JWTBearer, given("valid_jwt").Str
	case given("idp_id_token").Exists():
		settings.Grant, settings.Assertion = config.Enterprise, given("idp_id_token").Str
		settings.IdPTokenURL, settings.IdPClientID = given("idp_token_endpoint").Str, given("idp_client_id").Str
	}
	if key := given("private_key_pem").Str; key != "" {
		settings.PrivateKeyFile = filepath.Join(home, "client.pem")
		return settings, os.WriteFile(settings.PrivateKeyFile, []byte(key), 0o600)
	}
	// Scenarios run side by side, so they cannot share the default port.
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return settings, err
	}
	settings.RedirectURI = "http://" + free.Addr().String() + "/callback"
	return settings, free.Close()
}

// browse plays a browser whose user approves at once.
func browse(ctx context.Context, _ servers.Ref, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
