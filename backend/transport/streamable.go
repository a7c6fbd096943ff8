package transport

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

const (
	SessionHeader = "Mcp-Session-Id" // names the session that a server has given out
	versionHeader = "Mcp-Protocol-Version"
	maxErrorBody  = 1 << 20
	// lingering is how long a stream may stay open after its reply.
	lingering = time.Second
)

// ErrSessionLost is the cause of a failure when the server refused a request
// because it no longer knows our session. The request did not run.
var ErrSessionLost = errors.New("the server no longer knows the session")

// Streamable is the Streamable HTTP transport, in its forms before and since
// 2026-07-28.
type Streamable struct {
	*client
	receiver Receiver
	stalls   stalls
	served   atomic.Bool // a request has had its reply

	mu      sync.Mutex
	session string
	version string // set by Established; only such a session has resumable streams
}

// NewStreamable returns a connection; nothing is sent until Send.
func NewStreamable(server config.Server, authorize Authorizer, receiver Receiver) (*Streamable, error) {
	client, err := newClient(server, authorize)
	if err != nil {
		return nil, err
	}
	return &Streamable{client: client, receiver: receiver, stalls: stalls{suspected: make(chan struct{}, 1)}}, nil
}

// Established takes the revision that `initialize` settled on.
func (c *Streamable) Established(version string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.version = version
}

// Send posts the message and reads what comes back.
func (c *Streamable) Send(ctx context.Context, message Message) <-chan error {
	result := make(chan error, 1)
	started := c.life.Go(func() {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(c.life, cancel)()
		err := c.post(ctx, cancel, message)
		if c.served.Load() {
			err = ofProvenURL(err)
		} else if err == nil && message.Answered != nil {
			c.served.Store(true)
		}
		result <- err
	})
	if !started {
		result <- context.Canceled
	}
	return result
}

// ofProvenURL replaces the hint that blames the URL's path, since that has worked on this connection.
func ofProvenURL(err error) error {
	failure, ok := errors.AsType[*wire.Failure](err)
	if ok && errors.Is(err, ErrRefused) && (failure.Status == http.StatusNotFound || failure.Status == http.StatusMethodNotAllowed) {
		failure.Hint = "This address has answered earlier requests. The server may not know this method or what it names, or a gateway may not pass it on. If it runs as several instances, each client must stay on one."
	}
	return err
}

// Close ends every stream, and the session if the server gave one.
func (c *Streamable) Close() {
	c.life.Close(nil)
	if header := c.header(""); header.Get(SessionHeader) != "" {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if response, err := c.do(ctx, c.receiver, http.MethodDelete, c.server.URL, "", header); err == nil {
			_ = response.Body.Close()
		}
	}
	c.pool.CloseIdleConnections()
}

func (c *Streamable) header(accept string) http.Header {
	c.mu.Lock()
	defer c.mu.Unlock()
	header := http.Header{}
	for name, value := range map[string]string{"Accept": accept, SessionHeader: c.session, versionHeader: c.version} {
		if value != "" {
			header.Set(name, value)
		}
	}
	return header
}

func (c *Streamable) post(ctx context.Context, cancel func(), message Message) error {
	header := c.header("application/json, text/event-stream")
	header.Set("Content-Type", "application/json")
	established := header.Get(versionHeader) != ""
	maps.Copy(header, message.Header)
	responded := c.stalls.watch()
	response, err := c.do(ctx, message.Receiver, http.MethodPost, c.server.URL, message.Body, header)
	responded(err == nil)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	message.Receiver.Responded(response, message.Kind)
	// Only the reply to `initialize`, which names no version, opens a session.
	if id := response.Header.Get(SessionHeader); id != "" && succeeded(response) && header.Get(versionHeader) == "" {
		c.mu.Lock()
		c.session = id
		c.mu.Unlock()
	}
	if !succeeded(response) || !isEventStream(response) {
		return readAnswer(response, message)
	}
	stream := &stream{receiver: message.Receiver}
	if message.Answered == nil {
		time.AfterFunc(lingering, cancel)
		_ = stream.read(response.Body, func() {}) // nothing was due on it
		return nil
	}
	linger := sync.OnceFunc(func() { time.AfterFunc(lingering, cancel) })
	afterEvent := func() {
		if message.Answered() {
			linger()
		} else if stream.namedEndpoint && header.Get(SessionHeader) == "" {
			cancel() // an SSE server that takes any method for a GET, and will never reply
		}
	}
	var sent shortText
	err = stream.read(io.TeeReader(response.Body, &sent), afterEvent)
	if established && stream.lastID != "" && !message.Answered() {
		err = c.resume(ctx, stream, message.Answered, afterEvent)
	}
	if message.Answered() {
		return nil
	}
	failure := wire.Failf(wire.StageHTTP, "the response stream ended before the reply to %s", requestOf(response, message.Method))
	failure.Evidence, failure.Cause = strings.TrimSpace(string(sent.text)), ErrRefused
	if stream.namedEndpoint {
		failure.Message = "the server answered " + requestOf(response, message.Method) + " with the endpoint event of the SSE transport"
		failure.Status = response.StatusCode
	} else if err != nil {
		failure.Message += ": " + err.Error()
	}
	return failure.WithHint("The server may have run the request, so it was not sent again. Retry if that is safe.")
}

// readAnswer handles a response that is one body and not a stream.
func readAnswer(response *http.Response, message Message) error {
	limit := maxErrorBody
	if succeeded(response) {
		limit = wire.MaxFrameBytes
	}
	body, oversize, err := readBody(response, limit)
	failure := refusal(response, message.Method, body)
	lost := sessionLost(response, body)
	// Then even a JSON-RPC error speaks of the connection, not of the request.
	ofConnection := lost || response.StatusCode == http.StatusUnauthorized || response.Header.Get("WWW-Authenticate") != ""
	switch {
	case oversize && succeeded(response):
		message.Receiver.Oversize(body)
	case strings.TrimSpace(body) == "":
	case !succeeded(response) && (ofConnection || wire.Peek(body).Kind == wire.Stray):
		message.Receiver.Log(wire.Text(wire.In, wire.HTTP, body))
	default:
		message.Receiver.Message(body)
	}
	switch {
	case lost:
		failure.Cause = ErrSessionLost
		failure.Hint = "The server does not know the session that it gave out. If it runs as several instances, they must share their sessions."
	case message.Answered == nil && succeeded(response), message.Answered != nil && message.Answered():
		return nil
	case err != nil:
		failure.Message = "the response to " + requestOf(response, message.Method) + " broke off: " + err.Error()
	}
	return failure
}

var unknownSession = wire.Pattern(`(?i)session[ _-]?id|(unknown|invalid|no valid|no such|missing) session|session not found`)

// sessionLost also takes a 400 that speaks of an unknown session, which is what
// servers modelled on the TypeScript SDK's example answer. Any other error that
// names its request may come from running it, and must not have it sent again.
func sessionLost(response *http.Response, body string) bool {
	if response.Request.Header.Get(SessionHeader) == "" {
		return false
	}
	reply := wire.Peek(body)
	if code := reply.Value.Get("code").Int(); code == wire.CodeMethodNotFound || code == wire.CodeInvalidParams {
		return false
	}
	switch response.StatusCode {
	case http.StatusNotFound:
		return reply.ID.Type != gjson.Number || strings.Contains(strings.ToLower(body), "session")
	case http.StatusBadRequest:
		return unknownSession().MatchString(body)
	}
	return false
}
