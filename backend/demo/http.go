package demo

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"patchbay/backend/platform"
)

const firstStatelessVersion = "2026-07-28"

// Handler serves the demo over Streamable HTTP to clients of either era. It
// refuses a request whose Host or Origin is not loopback.
func Handler() http.Handler {
	server := newServer()
	serverFor := func(*http.Request) *mcp.Server { return server }
	// The SDK speaks 2026 only without sessions, and asks older clients questions only with them.
	stateless := mcp.NewStreamableHTTPHandler(serverFor,
		&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	stateful := mcp.NewStreamableHTTPHandler(serverFor, &mcp.StreamableHTTPOptions{SessionTimeout: time.Hour})

	return OnlyLocal(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStatelessVersion {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	})
}

// Listen opens a loopback address. An address with no host means 127.0.0.1.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not HOST:PORT, such as 127.0.0.1:8080", address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if !platform.Loopback(host) {
		return nil, fmt.Errorf("this server listens only on loopback, not on %s; try 127.0.0.1:%s", host, port)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", platform.ListenAddress(net.JoinHostPort(host, port)))
}

// Serve answers on listener until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// OnlyLocal refuses a request whose Host or Origin is not loopback.
func OnlyLocal(next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isLocal(r) {
			next(w, r)
		} else {
			http.Error(w, "This server answers only to loopback hosts and origins.", http.StatusForbidden)
		}
	})
}

func isLocal(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		parsed, err := url.Parse(origin)
		if err != nil || !platform.Loopback(parsed.Hostname()) {
			return false
		}
	}
	return platform.Loopback((&url.URL{Host: r.Host}).Hostname())
}
