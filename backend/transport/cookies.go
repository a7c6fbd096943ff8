package transport

import (
	"cmp"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"patchbay/backend/platform"
)

// shortestWithheld spares a value such as "1" or "en-US" from being masked wherever it occurs.
const shortestWithheld = 8

// WithCookies has the requests that pass authorize carry the cookies that their responses set.
// They stay in memory, and with one server, since no request of its connections leaves its origin.
// withhold receives each value that could be known again outside its header.
func WithCookies(authorize Authorizer, withhold func(label, value string)) Authorizer {
	jar, _ := cookiejar.New(nil) // it never fails
	return func(next http.RoundTripper) http.RoundTripper {
		return authorize(&cookieKeeper{next: next, jar: jar, withhold: withhold})
	}
}

type cookieKeeper struct {
	next     http.RoundTripper
	jar      http.CookieJar
	withhold func(label, value string)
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
	set := response.Cookies()
	for _, cookie := range set {
		if len(cookie.Value) >= shortestWithheld {
			k.withhold("Set-Cookie."+cookie.Name, cookie.Value)
		}
	}
	k.jar.SetCookies(address, set)
	return response, nil
}

// carrying adds cookies to those that the user typed, which win.
func carrying(request *http.Request, cookies []*http.Cookie) *http.Request {
	if len(cookies) == 0 {
		return request
	}
	pairs := slices.Clone(request.Header.Values("Cookie"))
	for _, cookie := range cookies {
		if _, err := request.Cookie(cookie.Name); err != nil {
			pairs = append(pairs, cookie.String())
		}
	}
	request = request.Clone(request.Context())
	request.Header.Set("Cookie", strings.Join(pairs, "; "))
	return request
}
