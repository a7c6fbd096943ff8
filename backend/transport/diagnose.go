package transport

import (
	"cmp"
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

// ErrRefused is in a failure when the server's address took a request and gave no answer to it,
// by a status or by hanging up. It is not in one of the way there, nor in one of an Authorizer.
var ErrRefused = errors.New("the server refused the request")

// Diagnose names the stage at which a request got no response.
func Diagnose(err error) *wire.Failure {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return failure
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("the server closed the connection without an answer (%w)", err)
	}
	stage, hint := wire.StageHTTP, "See the server's own log, and that of any proxy before it. A port that speaks TLS hangs up on http://, and needs https://."
	wrongHost, _ := errors.AsType[x509.HostnameError](err)
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case network != nil && network.Op == "proxyconnect":
		stage, hint = wire.StageConnect, "The proxy could not be reached: check HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
	case is[*net.DNSError](err):
		stage, hint = wire.StageDNS, "Check the host's spelling, and your network or VPN."
	case network != nil && network.Op == "dial":
		stage, hint = wire.StageConnect, "Check that the server is running, and the host and port."
	case is[x509.UnknownAuthorityError](err):
		stage, hint = wire.StageTLS, "The certificate comes from an authority that this machine does not trust: put that authority's CA file in the server's settings (--ca-file)."
	case wrongHost.Certificate != nil && len(wrongHost.Certificate.DNSNames)+len(wrongHost.Certificate.IPAddresses) == 0:
		stage, hint = wire.StageTLS, "The certificate is for no host, since a Common Name does not count: issue it with a subjectAltName, or skip verification (--insecure)."
	case wrongHost.Certificate != nil:
		stage, hint = wire.StageTLS, "Use a host name that the certificate is for."
	case is[*tls.CertificateVerificationError](err):
		stage, hint = wire.StageTLS, "Renew the server's certificate, or check this machine's clock."
	case is[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch):
		stage, hint = wire.StageTLS, "This port does not speak TLS: try http://."
	case network != nil && network.Op == "remote error":
		stage, hint = wire.StageTLS, "The server refused the TLS handshake: it may want a client certificate (--cert, --key)."
	}
	failure := &wire.Failure{Stage: stage, Message: err.Error(), Hint: hint, Cause: err}
	if stage == wire.StageHTTP {
		failure.Cause = errors.Join(err, ErrRefused)
	}
	return failure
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

// The ways in which servers and gateways word these refusals.
var (
	wantsTLS    = wire.Pattern(`(?i)HTTP request (was sent )?to (an )?HTTPS|plain HTTP to an SSL|requires TLS`)
	unknownHost = wire.Pattern(`(?i)invalid host|host (header )?(is )?not allowed`)
)

// requestOf names the request behind a response, with the JSON-RPC method that it carried, if any.
// It leaves out the query, where keys travel.
func requestOf(response *http.Response, method string) string {
	line := response.Request.Method + " " + cmp.Or(response.Request.URL.EscapedPath(), "/")
	if method == "" {
		return line
	}
	return method + " (" + line + ")"
}

// refusal describes a response that holds no answer.
func refusal(response *http.Response, method, body string) *wire.Failure {
	failure := wire.Failf(wire.StageHTTP, "the server answered %s to %s", response.Status, requestOf(response, method))
	failure.Status, failure.Evidence, failure.Cause = response.StatusCode, strings.TrimSpace(body), ErrRefused
	switch status := response.StatusCode; {
	case status == http.StatusMisdirectedRequest, status/100 == 4 && unknownHost().MatchString(body):
		failure.Hint = "The server does not answer to this host name. Use one that it allows, often localhost, or add this one to its allowed hosts."
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		failure.Stage, failure.Hint = wire.StageAuth, "The server wants credentials, or refuses the ones given: check its headers. To sign in with OAuth, give no Authorization header."
		if challenge := response.Header.Get("WWW-Authenticate"); challenge != "" {
			failure.Evidence = strings.TrimSpace("WWW-Authenticate: " + challenge + "\n" + failure.Evidence)
		}
	case status == http.StatusProxyAuthRequired:
		failure.Stage, failure.Cause = wire.StageConnect, nil
		failure.Message = "the proxy answered " + response.Status
		failure.Hint = "Check HTTP_PROXY, which may hold user:password@, or name this host in NO_PROXY."
	case status == http.StatusBadRequest && wantsTLS().MatchString(body):
		failure.Stage, failure.Cause, failure.Status = wire.StageTLS, nil, 0
		failure.Hint = "This port speaks TLS: try https://."
	case status/100 == 3:
		if target, err := response.Location(); err == nil {
			failure.Message += ", a redirect to " + target.Redacted()
		}
		failure.Hint = "Only a 307 or 308 within the same origin is followed, so that credentials stay with this server. If you trust that address, use it as the URL."
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		failure.Hint = "Check the URL's path: most servers listen at /mcp, and old ones at /sse."
	case status == http.StatusTooManyRequests:
		failure.Hint = "The server limits how often it is called: wait, then retry."
	case status/100 == 2 && response.Request.Method == http.MethodGet:
		failure.Message += " with no event stream"
		failure.Hint = "Check that the URL is an MCP endpoint and not a web page."
	case status/100 == 2:
		failure.Message += " with no reply to the request"
		failure.Hint = "A request must be answered with JSON-RPC, as application/json or text/event-stream. Check that the URL is an MCP endpoint and not a web page."
	default:
		failure.Hint = "See the body, and the log of the server or of a proxy before it."
	}
	return failure
}
