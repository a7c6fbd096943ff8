package platform

import (
	"context"
	"net"
	"net/netip"
	"strings"
)

// Loopback reports whether host is this machine: 127.0.0.0/8, ::1, or localhost
// and the names under it (RFC 6761). Reach such a host only through Dial or
// ListenAddress, since a resolver may place those names anywhere.
func Loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return loopbackName(host) || (err == nil && ip.Unmap().IsLoopback())
}

func loopbackName(host string) bool {
	return strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(host), "."), ".localhost")
}

// ListenAddress returns HOST:PORT with 127.0.0.1 in place of a loopback name.
func ListenAddress(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && loopbackName(host) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

// Dial returns a dialer's DialContext, which asks no resolver about a loopback name.
func Dial(dialer *net.Dialer) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(address) // the dialer reports a bad one
		if !loopbackName(host) {
			return dialer.DialContext(ctx, network, address)
		}
		conn, err := dialer.DialContext(ctx, network, net.JoinHostPort("127.0.0.1", port))
		if err != nil {
			if conn, err := dialer.DialContext(ctx, network, net.JoinHostPort("::1", port)); err == nil {
				return conn, nil
			}
		}
		return conn, err
	}
}
