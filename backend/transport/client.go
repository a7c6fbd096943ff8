package transport

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// Authorizer wraps the sending of each request, which it may repeat.
type Authorizer func(next http.RoundTripper) http.RoundTripper

// client makes HTTP requests to one server, with the user's headers, and logs
// each of them.
type client struct {
	server    config.Server
	pool      *http.Transport
	authorize Authorizer
}

func newClient(server config.Server, authorize Authorizer) (*client, error) {
	pool, err := NewPool(server.TLS)
	return &client{server: server, pool: pool, authorize: authorize}, err
}

// do sends one request and follows redirects within the server's origin.
func (c *client) do(ctx context.Context, tap Tap, method, address, body string, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, wire.AsFailure(err, wire.StageSettings)
	}
	request.Header.Set("User-Agent", "patchbay/"+platform.Version())
	maps.Copy(request.Header, header)
	for _, pair := range c.server.Headers {
		request.Header.Del(pair.Name)
	}
	for _, pair := range c.server.Headers {
		request.Header.Add(pair.Name, pair.Value)
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	logged := &http.Client{Transport: c.authorize(&logger{next: c.pool, tap: tap, server: c.server}), CheckRedirect: checkRedirect}
	response, err := logged.Do(request)
	if err != nil {
		return nil, diagnose(err)
	}
	// We never ask for this, but a pasted Accept-Encoding header does.
	if strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") {
		body := response.Body
		response.Body = gunzipped{body, sync.OnceValues(func() (*gzip.Reader, error) { return gzip.NewReader(body) })}
	}
	return response, nil
}

// gunzipped opens its body at the first read, since a stream may start late.
type gunzipped struct {
	io.Closer
	open func() (*gzip.Reader, error)
}

func (g gunzipped) Read(into []byte) (int, error) {
	text, err := g.open()
	if err != nil {
		return 0, err
	}
	return text.Read(into)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	const most = 10
	if len(via) > most {
		return wire.Failf(wire.StageHTTP, "the server redirected more than %d times, last to %s", most, next.URL.Redacted()).
			WithHint("Its redirects go round in a loop: check how it, or a proxy before it, treats a trailing slash.")
	}
	if next.Method != via[0].Method || !sameOrigin(next.URL, via[0].URL) {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer") // it would repeat a key in the URL
	return nil
}

func sameOrigin(a, b *url.URL) bool {
	host := func(u *url.URL) string {
		return strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && host(a) == host(b)
}

// logger puts each exchange's first line and headers on the tap.
type logger struct {
	next   http.RoundTripper
	tap    Tap
	server config.Server
}

func (l *logger) RoundTrip(request *http.Request) (*http.Response, error) {
	l.tap.Log(wire.Text(wire.Out, wire.HTTP, l.head(request.Method+" "+request.URL.Redacted(), request.Header)))
	response, err := l.next.RoundTrip(request)
	if err == nil {
		l.tap.Log(wire.Text(wire.In, wire.HTTP, l.head(response.Proto+" "+response.Status, response.Header)))
	}
	return response, err
}

// head masks credentials by their header's name, since one that a server sets,
// or a short one, is no known value.
func (l *logger) head(first string, header http.Header) string {
	var head strings.Builder
	head.WriteString(first)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if name != sessionHeader && l.server.SecretByName(name, value) || name == "Dpop" {
				value = wire.Mask(name)
			}
			fmt.Fprintf(&head, "\n%s: %s", name, value)
		}
	}
	return head.String()
}

// readBody reads a whole body, or only its start when it is past the limit.
func readBody(response *http.Response, limit int) (body string, oversize bool, err error) {
	if response.ContentLength > int64(limit) {
		start, err := io.ReadAll(io.LimitReader(response.Body, keptOfOversize))
		return string(start), true, err
	}
	var read gathered
	size, err := io.Copy(&read, io.LimitReader(response.Body, int64(limit)+1))
	if size > int64(limit) {
		return startOf(read), true, err
	}
	return join(read), false, err
}

// gathered is the pieces of a body whose size may not be known.
type gathered []string

func (g *gathered) Write(piece []byte) (int, error) {
	*g = append(*g, string(piece))
	return len(piece), nil
}

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
}

func succeeded(response *http.Response) bool { return response.StatusCode/100 == 2 }
