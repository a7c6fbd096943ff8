//go:build unix

package cli_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestProxiesAndCertificates(t *testing.T) {
	t.Parallel()
	handler := mcptest.Handler(mcptest.Options{
		Revision: wire.Revision20260728,
		Tools:    []string{`{"name":"odd","inputSchema":{"type":"object","properties":{"a":{"type":"string","x-mcp-header":"no spaces"}}}}`},
	})
	secure := httptest.NewUnstartedServer(handler)
	secure.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	key, err := x509.MarshalPKCS8PrivateKey(secure.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	proxy := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodConnect:
			handler.ServeHTTP(w, r)
		case r.Host == "shop.invalid:443":
			tunnel(w, r, secure.Listener.Addr().String())
		default:
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
	}))
	closed := httptest.NewServer(handler)
	closed.Close()
	runScripts(t, testscript.Params{Files: []string{"testdata/each/network.txtar"}, Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "PROXY="+proxy, "SECURE="+secure.URL, "CLOSED="+closed.URL,
			"CLOSED_BY_NAME="+strings.Replace(closed.URL, "127.0.0.1", "app.localhost", 1))
		write := func(name, kind string, data []byte) error {
			return os.WriteFile(filepath.Join(env.WorkDir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600)
		}
		// The server's own certificate serves as the authority and as the client's.
		return errors.Join(write("client.pem", "CERTIFICATE", secure.Certificate().Raw), write("client.key", "PRIVATE KEY", key))
	}})
}

func tunnel(w http.ResponseWriter, r *http.Request, address string) {
	server, err := new(net.Dialer).DialContext(r.Context(), "tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}
