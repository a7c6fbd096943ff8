package platform

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// WebURL parses an address that may be opened: http or https, with a host.
func WebURL(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return nil, fmt.Errorf("%q is not an http or https address", address)
	}
	return parsed, nil
}

// Cleartext reports whether requests to address leave this machine unencrypted.
func Cleartext(address *url.URL) bool {
	return address.Scheme != "https" && !Loopback(address.Hostname())
}

// Loopback reports whether host is this machine.
func Loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && ip.Unmap().IsLoopback())
}
