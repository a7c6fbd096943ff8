package platform

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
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

// Link is an address as a person should see it before opening it:
// Before + Domain + After is the whole of it.
type Link struct {
	Before   string `json:"before"`
	Domain   string `json:"domain"`
	After    string `json:"after"`
	Warning  string `json:"warning"`  // why it may not be what it seems
	Openable bool   `json:"openable"` // it is http or https
}

// InspectLink marks the domain of an address and looks for disguises.
func InspectLink(address string) Link {
	parsed, err := WebURL(address)
	if err != nil {
		return Link{Before: address, Warning: "This is not an http or https address, so it cannot be opened."}
	}
	authority := strings.Index(address, "//") + len("//")
	end := authority + strings.IndexAny(address[authority:]+"/", "/?#")
	start := max(authority, strings.LastIndex(address[:end], "@")+1)
	link := Link{Before: address[:start], Domain: address[start:end], After: address[end:], Openable: true}
	ascii, _ := idna.ToASCII(strings.ToLower(parsed.Hostname())) // on an error it converts what it can
	switch {
	case strings.Contains(ascii, "xn--"):
		shown, _ := idna.ToUnicode(ascii)
		link.Warning = fmt.Sprintf("The domain uses Punycode: %s reads as %s, and may imitate another.", ascii, shown)
	case parsed.User != nil:
		link.Warning = "What stands before the @ is not the domain."
	case Cleartext(parsed):
		link.Warning = "The page is not encrypted."
	}
	return link
}
