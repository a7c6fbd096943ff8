package tap

import (
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/transport"
)

// Proxy returns a handler that passes each request to the same path at the
// server's origin. Its caller checks who may reach it.
func (r *Recorder) Proxy(server config.Server) (http.Handler, error) {
	target, err := platform.WebURL(server.URL)
	if err != nil {
		return nil, err
	}
	pool, err := transport.NewPool(server.TLS)
	if err != nil {
		return nil, err
	}
	return &httputil.ReverseProxy{
		Rewrite:       func(request *httputil.ProxyRequest) { redirect(request.Out, target) },
		Transport:     &watcher{recorder: r, next: pool, server: server},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0), // the record says what broke, with secrets masked
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, "The Patchbay tap got no answer from the server: "+err.Error(), http.StatusBadGateway)
		},
		ModifyResponse: func(response *http.Response) error {
			// A redirect within the server must not lead the host around the tap.
			if next, err := response.Location(); err == nil && next.Scheme == target.Scheme && next.Host == target.Host && !strings.HasPrefix(next.Path, "//") {
				response.Header.Set("Location", next.RequestURI())
			}
			return nil
		},
	}, nil
}

func redirect(request *http.Request, target *url.URL) {
	request.URL.Scheme, request.URL.Host, request.Host = target.Scheme, target.Host, ""
	if request.URL.RawQuery == "" && strings.TrimSuffix(request.URL.Path, "/") == strings.TrimSuffix(target.Path, "/") {
		request.URL.RawQuery = target.RawQuery
	}
	if password, _ := target.User.Password(); target.User != nil && request.Header.Get("Authorization") == "" {
		request.SetBasicAuth(target.User.Username(), password)
	}
	// The record can read no other compression.
	if strings.Contains(request.Header.Get("Accept-Encoding"), "gzip") {
		request.Header.Set("Accept-Encoding", "gzip")
	} else {
		request.Header.Del("Accept-Encoding")
	}
}

// secretsOf finds the credentials in a URL and headers. A session's id is not
// one, in a header or in the old transport's query.
func secretsOf(address string, header http.Header) []config.Secret {
	passing := config.Server{Transport: config.HTTP, URL: address, Plain: []string{transport.SessionHeader, "sessionId", "session_id"}}
	for name, values := range header {
		for _, value := range values {
			if passing.SecretByName(name, value) { // and not each trace id, for looking like a key
				passing.Headers = append(passing.Headers, config.Pair{Name: name, Value: value})
			}
		}
	}
	return passing.Secrets()
}
