package transport_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestTLSFailuresAreNamedAndEachSettingMendsOne(t *testing.T) {
	serve := func(clients tls.ClientAuthType) *httptest.Server {
		server := httptest.NewUnstartedServer(mcptest.Handler(mcptest.Options{Revision: wire.Revision20260728}))
		server.TLS = &tls.Config{ClientAuth: clients, MaxVersion: tls.VersionTLS12}
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
		return server
	}
	private, mutual := serve(tls.NoClientCert), serve(tls.RequireAnyClientCert)
	write := func(prefix, kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		text := strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", "\r\n")
		Check(t, os.WriteFile(path, []byte(prefix+text), 0o600))
		return path
	}
	certificate := write("\uFEFF", "CERTIFICATE", private.Certificate().Raw)
	key := write("", "PRIVATE KEY", Must(x509.MarshalPKCS8PrivateKey(private.TLS.Certificates[0].PrivateKey))(t))
	plain := Served(t, "", mcptest.Handler(mcptest.Options{})).URL
	closed := httptest.NewServer(nil)
	closed.Close()

	cases := []struct {
		url      string
		settings config.TLS
		stage    wire.Stage
		says     string
	}{
		{private.URL, config.TLS{}, wire.StageTLS, "unknown authority"},
		{private.URL, config.TLS{CAFile: certificate}, "", ""},
		{private.URL, config.TLS{SkipVerify: true}, "", ""},
		{private.URL, config.TLS{CAFile: key}, wire.StageSettings, "no PEM certificate"},
		{strings.Replace(private.URL, "127.0.0.1", "localhost", 1), config.TLS{CAFile: certificate}, wire.StageTLS, "host name"},
		{mutual.URL, config.TLS{CAFile: certificate}, wire.StageTLS, "client certificate"},
		{mutual.URL, config.TLS{CAFile: certificate, CertFile: certificate, KeyFile: key}, "", ""},
		{strings.Replace(plain, "http:", "https:", 1), config.TLS{}, wire.StageTLS, "try http://"},
		{closed.URL, config.TLS{}, wire.StageConnect, "refused"},
		// No resolver is asked about a name with an empty label.
		{"http://no..name/", config.TLS{}, wire.StageDNS, "spelling"},
	}
	for _, c := range cases {
		result := Open(t).Add(config.Server{Name: "s", Transport: config.HTTP, URL: c.url, TLS: c.settings}).Call("s", "echo", "")
		if c.stage == "" {
			Equal(t, TextOf(t, result), "{}")
		} else {
			Contains(t, FailureOf(t, result, c.stage), c.says)
		}
	}
}
