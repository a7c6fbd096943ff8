package transport

import (
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/textfile"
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
	life      *Lifetime
}

func newClient(server config.Server, authorize Authorizer) (*client, error) {
	pool, err := NewPool(server.TLS)
	return &client{server: server, pool: pool, authorize: authorize, life: NewLifetime()}, err
}

// NewPool returns connections with a server's TLS settings, through the proxy
// that the usual variables name unless the host is loopback.
func NewPool(settings config.TLS) (*http.Transport, error) {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.DisableCompression = true                           // or the log would not show all that was sent
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost = 1024, 1024 // or a load test would measure connecting
	pool.Proxy, pool.DialContext = proxyFor, platform.Dial(&net.Dialer{Timeout: 30 * time.Second})
	pool.OnProxyConnectResponse = tunnelRefusal
	pool.TLSClientConfig = &tls.Config{InsecureSkipVerify: settings.SkipVerify}
	if settings.CAFile != "" {
		certificates, err := textfile.Read(settings.CAFile)
		if err != nil {
			return nil, wire.Failf(wire.StageSettings, "cannot read the CA file: %v", err)
		}
		authorities, err := x509.SystemCertPool()
		if err != nil {
			authorities = x509.NewCertPool()
		}
		if !authorities.AppendCertsFromPEM([]byte(certificates)) {
			return nil, wire.Failf(wire.StageSettings, "the CA file %s holds no PEM certificate", settings.CAFile).
				WithHint("Convert a DER file with: openssl x509 -inform der -in FILE -out ca.pem")
		}
		pool.TLSClientConfig.RootCAs = authorities
	}
	if settings.CertFile != "" {
		certificate, errCertificate := textfile.Read(settings.CertFile)
		key, errKey := textfile.Read(cmp.Or(settings.KeyFile, settings.CertFile))
		pair, errPair := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err := cmp.Or(errCertificate, errKey, errPair); err != nil {
			return nil, wire.Failf(wire.StageSettings, "cannot use the client certificate: %v", err).
				WithHint("The certificate and its key must be PEM, and the key unencrypted. If the key is in another file, give that too (--key).")
		}
		pool.TLSClientConfig.Certificates = []tls.Certificate{pair}
	}
	return pool, nil
}

func proxyFor(request *http.Request) (*url.URL, error) {
	if platform.Loopback(request.URL.Hostname()) {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}

// do sends one request and follows redirects within the server's origin.
func (c *client) do(ctx context.Context, receiver Receiver, method, address, body string, header http.Header) (*http.Response, error) {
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
	logged := &http.Client{Transport: c.authorize(&logger{next: c.pool, receiver: receiver, server: c.server}), CheckRedirect: CheckRedirect}
	response, err := logged.Do(request)
	if err != nil {
		return nil, Diagnose(err)
	}
	// We never ask for this, but a pasted Accept-Encoding header does.
	response.Body = decompressed(response.Body, response.Header)
	return response, nil
}

func decompressed(body io.ReadCloser, header http.Header) io.ReadCloser {
	if !strings.EqualFold(header.Get("Content-Encoding"), "gzip") {
		return body
	}
	return gunzipped{body, sync.OnceValues(func() (*gzip.Reader, error) { return gzip.NewReader(body) })}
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

// CheckRedirect follows only a redirect that keeps the method and the origin, so credentials stay with one server.
func CheckRedirect(next *http.Request, via []*http.Request) error {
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

// logger logs each exchange's first line and headers.
type logger struct {
	next     http.RoundTripper
	receiver Receiver
	server   config.Server
}

func (l *logger) RoundTrip(request *http.Request) (*http.Response, error) {
	l.receiver.Log(wire.Text(wire.Out, wire.HTTP, l.head(request.Method+" "+request.URL.Redacted(), request.Header)))
	response, err := l.next.RoundTrip(request)
	if err == nil {
		l.receiver.Log(wire.Text(wire.In, wire.HTTP, l.head(response.Proto+" "+response.Status, response.Header)))
		// Errors quote the status, and Tomcat sends no words with it.
		if code := strconv.Itoa(response.StatusCode); strings.TrimSpace(response.Status) == code {
			response.Status = strings.TrimSpace(code + " " + http.StatusText(response.StatusCode))
		}
	}
	return response, err
}

var alwaysMasked = []string{"Dpop", "Cookie", "Set-Cookie"}

// head masks credentials by their header's name, since one that a server sets,
// or a short one, is no known value.
func (l *logger) head(first string, header http.Header) string {
	var head strings.Builder
	head.WriteString(first)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if name != SessionHeader && l.server.SecretByName(name, value) || slices.Contains(alwaysMasked, name) {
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
		start, err := io.ReadAll(io.LimitReader(response.Body, oversizeStart))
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
