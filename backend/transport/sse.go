package transport

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// ErrNoEndpoint is in the failure of a URL that has not shown itself to speak SSE.
var ErrNoEndpoint = errors.New("no endpoint was named")

// SSE is the HTTP+SSE transport of 2024-11-05: one event stream for all that
// the server sends, and a POST for each of our messages.
type SSE struct {
	*client
	endpoint string
}

// OpenSSE opens the stream and waits for the address to post to.
func OpenSSE(ctx context.Context, server config.Server, authorize Authorizer, receiver Receiver) (*SSE, error) {
	client, err := newClient(server, authorize)
	if err != nil {
		return nil, err
	}
	c := &SSE{client: client}
	opened := make(chan error, 1)
	c.life.Go(func() { c.read(receiver, opened) })
	select {
	case err = <-opened:
	case <-ctx.Done():
		err = context.Cause(ctx)
		if late, ok := errors.AsType[*wire.Failure](err); ok {
			err = wire.Failf(late.Stage, "%s: the SSE stream has named no endpoint", late.Message).
				WithHint("A proxy may be buffering the stream: turn that off for this path. " + late.Hint)
		}
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// read reports once on opened, and from then on to the receiver.
func (c *SSE) read(receiver Receiver, opened chan<- error) {
	response, err := c.do(c.life, receiver, http.MethodGet, c.server.URL, "", http.Header{"Accept": {"text/event-stream"}})
	if err != nil {
		opened <- errors.Join(err, ErrNoEndpoint)
		return
	}
	defer func() { _ = response.Body.Close() }()
	if !succeeded(response) || !isEventStream(response) {
		body, _, _ := readBody(response, maxErrorBody)
		opened <- errors.Join(refusal(response, "", body), ErrNoEndpoint)
		return
	}
	first, established := true, false
	_, err = readEvents(response.Body, wire.MaxFrameBytes, &cursor{}, func(event Piece) {
		deliver(receiver, event)
		if first && event.Event == "endpoint" {
			var err error
			c.endpoint, err = endpointOf(response.Request.URL, event.Text)
			first, established = false, err == nil
			opened <- err
		}
	})
	failure := wire.Failf(wire.StageHTTP, "the server's event stream ended")
	failure.Cause = ErrRefused
	if err != nil {
		failure.Message += ": " + err.Error()
	}
	if first {
		failure.Message += " before it named an endpoint"
		opened <- errors.Join(failure.WithHint("Check that the URL is that of an SSE server's stream, often /sse."), ErrNoEndpoint)
	} else if established && c.life.Err() == nil {
		receiver.Lost(failure.WithHint("The server may have restarted, or a proxy may close idle streams. The next call connects again."))
	}
}

func endpointOf(stream *url.URL, named string) (string, error) {
	endpoint, err := stream.Parse(named)
	if err != nil || !sameOrigin(endpoint, stream) {
		return "", wire.Failf(wire.StageHTTP, "the server wants messages posted to %q, which is not in its own origin", named).
			WithHint("Credentials stay with the server's origin. Have it send a relative endpoint, or use its own host name in the URL.")
	}
	return endpoint.String(), nil
}

// Send posts a message; its reply comes on the stream.
func (c *SSE) Send(_ context.Context, message Message) <-chan error {
	result := make(chan error, 1)
	go func() {
		header := http.Header{"Content-Type": {"application/json"}}
		maps.Copy(header, message.Header)
		response, err := c.do(c.life, message.Receiver, http.MethodPost, c.endpoint, message.Body, header)
		if err == nil {
			defer func() { _ = response.Body.Close() }()
			if succeeded(response) {
				_, _, _ = readBody(response, maxErrorBody) // "Accepted"
			} else {
				err = ofEndpoint(readAnswer(response, message))
			}
		}
		result <- err
	}()
	return result
}

// ofEndpoint replaces the hints that blame the URL, since the server chose this address.
func ofEndpoint(err error) error {
	if failure, ok := errors.AsType[*wire.Failure](err); ok && (failure.Status/100 == 3 || failure.Status == http.StatusNotFound || failure.Status == http.StatusMethodNotAllowed) {
		failure.Hint = "The URL is right, and the server's own endpoint event named this address. Behind a proxy that adds a path prefix, have the server name it with that prefix. If it runs as several instances, each client must stay on one."
	}
	return err
}

// Close ends the stream, and with it the session.
func (c *SSE) Close() {
	c.life.Close(nil)
	c.pool.CloseIdleConnections()
}
