package oauth

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"syscall"

	"patchbay/backend/config"
	"patchbay/backend/platform"
)

// network sends OAuth's own requests. Their addresses come from the server, so
// it keeps a public server from aiming them at the user's network.
type network struct {
	server  *url.URL
	trusted []string // the origins that the user typed
	// own has all the server's TLS settings, for its host; other only its CA.
	own, other pools
	// inside is set once the server itself is seen at a private address.
	inside atomic.Bool
}

// pools differ in what they dial, so that they never share a connection.
type pools struct{ anywhere, public, publicOrPrivate *http.Transport }

var (
	errPrivate   = errors.New("it is a private address, and the server that named it is not")
	errCleartext = errors.New("it is neither https nor on this machine")
)

func newNetwork(server config.Server, address *url.URL, pool func(config.TLS) (*http.Transport, error)) (*network, error) {
	n := &network{server: address}
	for _, endpoint := range server.OAuth.Endpoints() {
		if parsed, err := url.Parse(endpoint); err == nil {
			n.trusted = append(n.trusted, origin(parsed))
		}
	}
	own, errOwn := pool(server.TLS)
	other, errOther := pool(config.TLS{CAFile: server.TLS.CAFile})
	if errOwn != nil || errOther != nil {
		return nil, cmp.Or(errOwn, errOther)
	}
	n.own, n.other = newPools(own), newPools(other)
	n.inside.Store(platform.Loopback(address.Hostname()))
	return n, nil
}

func newPools(base *http.Transport) pools {
	// The check is on the address being dialled, which no later DNS answer can change.
	guarded := func(inside bool) *http.Transport {
		pool := base.Clone()
		pool.DialContext = platform.Dial(&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			target, err := netip.ParseAddrPort(address)
			if err != nil || !reachable(target.Addr(), inside) {
				return errPrivate
			}
			return nil
		}})
		return pool
	}
	return pools{anywhere: base, public: guarded(false), publicOrPrivate: guarded(true)}
}

var carrierGrade = netip.MustParsePrefix("100.64.0.0/10")

func private(ip netip.Addr) bool {
	ip = ip.Unmap()
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || carrierGrade.Contains(ip)
}

// reachable never holds for a link-local address, where clouds keep credentials.
func reachable(ip netip.Addr, inside bool) bool {
	return !private(ip) || inside && !ip.Unmap().IsLinkLocalUnicast()
}

func (n *network) proxied(request *http.Request) bool {
	if n.own.anywhere.Proxy == nil {
		return false
	}
	proxy, _ := n.own.anywhere.Proxy(request) // the request itself reports a bad setting
	return proxy != nil
}

// observe returns a context that notes where a request to the server really goes.
func (n *network) observe(request *http.Request) context.Context {
	if n.proxied(request) {
		if ip, err := netip.ParseAddr(n.server.Hostname()); err == nil {
			n.inside.Store(private(ip))
		}
		return request.Context()
	}
	return httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if remote, err := netip.ParseAddrPort(info.Conn.RemoteAddr().String()); err == nil {
			n.inside.Store(private(remote.Addr()))
		}
	}})
}

// transport returns the way to send requests; inside says whether they may go
// to private addresses.
func (n *network) transport(inside bool) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		target := request.URL
		if platform.Cleartext(target) {
			return nil, errCleartext
		}
		choice := n.other
		if target.Hostname() == n.server.Hostname() {
			choice = n.own
		}
		switch {
		case slices.Contains(n.trusted, origin(target)):
			return choice.anywhere.RoundTrip(request)
		case n.proxied(request):
			// The proxy dials, so what the name means here is all that can be checked.
			ips, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", target.Hostname())
			if origin(target) != origin(n.server) && slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !reachable(ip, inside) }) {
				return nil, errPrivate
			}
			return choice.anywhere.RoundTrip(request)
		case inside:
			return choice.publicOrPrivate.RoundTrip(request)
		}
		return choice.public.RoundTrip(request)
	})
}

func (n *network) close() {
	for _, set := range []pools{n.own, n.other} {
		for _, pool := range []*http.Transport{set.anywhere, set.public, set.publicOrPrivate} {
			pool.CloseIdleConnections()
		}
	}
}
