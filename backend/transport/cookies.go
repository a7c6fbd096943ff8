package transport

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"patchbay/backend/platform"
)

// WithCookies has the requests that pass authorize carry the cookies that their responses set.
// They stay in memory, and with one server, since no request of its connections leaves its origin.
// learn receives each that is set.
func WithCookies(authorize Authorizer, learn func(name, value string)) Authorizer {
	jar, _ := cookiejar.New(nil) // it never fails
	return func(next http.RoundTripper) http.RoundTripper {
		return authorize(&cookieKeeper{next: next, jar: jar, learn: learn})
	}
}

type cookieKeeper struct {
	next  http.RoundTripper
	jar   http.CookieJar
	learn func(name, value string)
}

func (k *cookieKeeper) RoundTrip(request *http.Request) (*http.Response, error) {
	address := &url.URL{Scheme: "https", Host: cmp.Or(request.Host, request.URL.Host), Path: request.URL.Path}
	if platform.Cleartext(request.URL) { // loopback gets Secure cookies, as in a browser
		address.Scheme = "http"
	}
	response, err := k.next.RoundTrip(carrying(request, k.jar.Cookies(address)))
	if err != nil {
		return nil, err
	}
	for _, line := range response.Header.Values("Set-Cookie") {
		k.keep(address, line)
	}
	return response, nil
}

// keep takes a cookie as a browser does. net/http drops or quotes what is outside
// the strict grammar, so the jar gets the name and the whole pair in hexadecimal.
func (k *cookieKeeper) keep(address *url.URL, line string) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value := splitCookie(pair)
	if pair = value; name != "" {
		pair = name + "=" + value
	}
	cookie, err := http.ParseSetCookie(jarName(name) + "=" + hex.EncodeToString([]byte(pair)) + ";" + attributes)
	if err != nil || pair == "" {
		return
	}
	k.learn(name, strings.Trim(value, `"`))
	k.jar.SetCookies(address, []*http.Cookie{cookie})
}

// splitCookie reads a pair. With no "=" it is a value that has no name.
func splitCookie(pair string) (name, value string) {
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	return strings.Trim(name, " \t"), strings.Trim(value, " \t")
}

func jarName(name string) string { return "x" + hex.EncodeToString([]byte(name)) }

// carrying adds the jar's cookies to those that the user typed, which win.
func carrying(request *http.Request, cookies []*http.Cookie) *http.Request {
	if len(cookies) == 0 {
		return request
	}
	pairs := slices.Clone(request.Header.Values("Cookie"))
	typed := map[string]bool{}
	for pair := range strings.SplitSeq(strings.Join(pairs, ";"), ";") {
		if name, _ := splitCookie(pair); strings.TrimSpace(pair) != "" {
			typed[jarName(name)] = true
		}
	}
	for _, cookie := range cookies {
		if !typed[cookie.Name] {
			pair, _ := hex.DecodeString(cookie.Value) // keep has encoded it
			pairs = append(pairs, string(pair))
		}
	}
	request = request.Clone(request.Context())
	request.Header.Set("Cookie", strings.Join(pairs, "; "))
	return request
}
