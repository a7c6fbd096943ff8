package oauth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"

	"patchbay/backend/config"
)

func TestWhatAServerMayNameDependsOnWhereItIs(t *testing.T) {
	for address, want := range map[string][2]bool{
		"198.51.100.7": {true, true}, "127.0.0.1": {false, true}, "::ffff:10.0.0.1": {false, true}, "fd00::1": {false, true},
		"100.64.0.1": {false, true}, "0.0.0.0": {false, true}, "169.254.0.1": {false, false}, "fe80::1": {false, false},
	} {
		ip := netip.MustParseAddr(address)
		if got := [2]bool{reachable(ip, false), reachable(ip, true)}; got != want {
			t.Errorf("%s, from a public and a private server: got %v, want %v", address, got, want)
		}
	}
}

func TestAPublicServerCannotAimUsAtThisMachine(t *testing.T) {
	target := httptest.NewServer(http.NotFoundHandler())
	defer target.Close()
	proxy, _ := url.Parse(target.URL)
	cases := []struct {
		typed, inside, proxied, allowed bool
	}{{}, {proxied: true}, {typed: true, allowed: true}, {inside: true, allowed: true}}
	for _, c := range cases {
		server := config.Server{}
		if c.typed {
			server.OAuth.Issuer = target.URL
		}
		n, err := newNetwork(server, &url.URL{Scheme: "https", Host: "mcp.example"}, func(config.TLS) (*http.Transport, error) {
			if c.proxied {
				return &http.Transport{Proxy: http.ProxyURL(proxy)}, nil
			}
			return &http.Transport{}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		response, err := (&http.Client{Transport: n.transport(c.inside)}).Get(target.URL)
		if err == nil {
			response.Body.Close()
		}
		if (err == nil) != c.allowed || !c.allowed && !errors.Is(err, errPrivate) {
			t.Errorf("%+v: %v", c, err)
		}
		n.close()
	}
}
