package mcptest

import (
	"net"
	"testing"
)

// RedirectURI returns a redirect URI whose port no other test can be given while this one runs.
// The default port is shared with every package that runs in parallel.
func RedirectURI(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	// While a connection to a port is open, the system hands that port to nobody who asks for a free one.
	var dialer net.Dialer
	near, err := dialer.DialContext(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = near.Close() })
	far, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = far.Close() })
	return "http://" + listener.Addr().String() + "/callback"
}
