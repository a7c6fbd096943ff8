package transport

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"patchbay/backend/wire"
)

// diagnose names the stage at which a request got no response.
func diagnose(err error) *wire.Failure {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return failure
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("the server closed the connection without an answer (%w)", err)
	}
	stage, hint := wire.StageHTTP, "See the server's own log, and that of any proxy before it."
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case network != nil && network.Op == "proxyconnect":
		stage, hint = wire.StageConnect, "The proxy could not be reached: check HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
	case is[*net.DNSError](err):
		stage, hint = wire.StageDNS, "Check the host's spelling, and your network or VPN."
	case network != nil && network.Op == "dial":
		stage, hint = wire.StageConnect, "Check that the server is running, and the host and port."
	case is[x509.UnknownAuthorityError](err):
		stage, hint = wire.StageTLS, "The certificate comes from an authority that this machine does not trust: give the server that authority's CA file."
	case is[x509.HostnameError](err):
		stage, hint = wire.StageTLS, "Use a host name that the certificate is for."
	case is[*tls.CertificateVerificationError](err):
		stage, hint = wire.StageTLS, "Renew the server's certificate, or check this machine's clock."
	case is[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch):
		stage, hint = wire.StageTLS, "This port does not speak TLS: try http://."
	case network != nil && network.Op == "remote error":
		stage, hint = wire.StageTLS, "The server refused the TLS handshake: it may want a client certificate."
	}
	return &wire.Failure{Stage: stage, Message: err.Error(), Hint: hint, Cause: err}
}

// tunnelRefusal blames the proxy, whose refusal would otherwise read as the server hanging up.
func tunnelRefusal(_ context.Context, proxy *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	return wire.Failf(wire.StageConnect, "the proxy at %s answered %s", proxy.Host, response.Status).
		WithHint("Check HTTPS_PROXY, which may hold user:password@, or name this host in NO_PROXY.")
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// refusal describes a response that holds no answer.
func refusal(response *http.Response, body string) *wire.Failure {
	failure := wire.Failf(wire.StageHTTP, "the server answered %s", response.Status)
	failure.Status, failure.Evidence = response.StatusCode, strings.TrimSpace(body)
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		failure.Stage, failure.Hint = wire.StageAuth, "The server wants credentials, or refuses the ones given: check the Authorization header."
		if challenge := response.Header.Get("WWW-Authenticate"); challenge != "" {
			failure.Evidence = strings.TrimSpace("WWW-Authenticate: " + challenge + "\n" + failure.Evidence)
		}
	case status/100 == 3:
		failure.Message += ", a redirect to " + response.Header.Get("Location")
		failure.Hint = "Only a 307 or 308 within the same origin is followed, so that credentials stay with this server. If you trust that address, use it as the URL."
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		failure.Hint = "Check the URL's path: most servers listen at /mcp, and old ones at /sse."
	case status == http.StatusTooManyRequests:
		failure.Hint = "The server limits how often it is called: wait, then retry."
	case status/100 == 2:
		failure.Message += " with no reply to the request"
		failure.Hint = "A request must be answered with JSON-RPC, as application/json or text/event-stream. Check that the URL is an MCP endpoint and not a web page."
	default:
		failure.Hint = "See the body, and the log of the server or of a proxy before it."
	}
	return failure
}
