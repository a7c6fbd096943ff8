package tap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/conform"
	"patchbay/backend/platform"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

const headBytes = 2 << 10 // about what a request's headers hold

// watcher shows the recorder each request that it sends.
type watcher struct {
	recorder  *Recorder
	next      http.RoundTripper
	server    config.Server
	exchanges atomic.Int64
}

// exchange is a request and its response, for the recorder's goroutine.
type exchange struct {
	*Recorder
	route    wire.Route
	head     []*wire.Frame // the request's, until its body says which call it is of
	call     *wire.Paired
	posted   wire.Message // the last in the request's body
	response *conform.Response
}

func (w *watcher) RoundTrip(request *http.Request) (*http.Response, error) {
	r, header, address := w.recorder, request.Header.Clone(), request.URL.String()
	e := &exchange{Recorder: r, route: wire.Route{Session: cmp.Or(header.Get(transport.SessionHeader), request.URL.RawQuery), Exchange: w.exchanges.Add(1)}}
	asked := request.Method + " " + address
	if !r.queue.offer(headBytes, func(at time.Time) {
		r.sink.Conceal(secretsOf(address, header))
		e.head = []*wire.Frame{{At: at, Direction: wire.Out, Kind: wire.HTTP, Body: transport.Head(asked, header)}}
	}) {
		return w.send(request)
	}
	// The form of a sign-in, and its answer, hold no messages but do hold tokens.
	speaksMCP := request.Body == nil || !strings.Contains(header.Get("Content-Type"), "form") || strings.Contains(header.Get("Accept"), "event-stream")
	request = request.Clone(request.Context())
	if request.Body != nil && speaksMCP {
		body := e.watch(request.Body, header, wire.Out, func(error) {})
		body.unread, request.Body = request.ContentLength, body
	}
	response, err := w.send(request)
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		r.queue.force(func(at time.Time) { e.fail(wire.AsFailure(err, wire.StageConnect), at) })
		return nil, err
	}
	status, code, answered := response.Status, response.StatusCode, response.Header.Clone()
	first := response.Proto + " " + status
	r.queue.force(func(at time.Time) {
		r.sink.Conceal(secretsOf("", answered))
		r.sink.Record(wire.Step{Call: e.call}, append(e.takeHead(), &wire.Frame{At: at, Direction: wire.In, Kind: wire.HTTP, Body: transport.Head(first, answered)})...)
		e.judgeHead(request.Method, header, code, answered, at)
	})
	if code == http.StatusSwitchingProtocols || !speaksMCP {
		return response, nil
	}
	response.Body = e.watch(response.Body, answered, wire.In, func(err error) {
		r.queue.force(func(at time.Time) {
			switch {
			case code >= http.StatusMultipleChoices:
				r.abandon(&e.route, wire.Failed, wire.Failf(wire.StageHTTP, "the server answered HTTP %s", status), at)
			// The answer may yet come on another stream.
			case code == http.StatusAccepted, header.Get(transport.SessionHeader) != "":
			case errors.Is(err, io.EOF):
				r.abandon(&e.route, wire.Failed, wire.Failf(wire.StageCall, "the response ended with no answer"), at)
			default:
				e.fail(wire.AsFailure(err, wire.StageCall), at)
			}
		})
	})
	return response, nil
}

func (w *watcher) send(request *http.Request) (*http.Response, error) {
	if platform.Cleartext(request.URL) {
		if err := w.server.CheckCleartext(secretsOf(request.URL.String(), request.Header)); err != nil {
			return nil, wire.AsFailure(err, wire.StageSettings)
		}
	}
	return w.next.RoundTrip(request)
}

// judgeHead judges a response to what is plainly a request of Streamable HTTP. A handshake's is
// judged with its reply, and the older SSE transport, whose hosts accept no stream from a POST, has no such rules.
func (e *exchange) judgeHead(method string, asked http.Header, status int, answered http.Header, at time.Time) {
	e.response = &conform.Response{
		Revision: asked.Get("Mcp-Protocol-Version"), Posted: e.posted.Kind, InSession: asked.Get(transport.SessionHeader) != "", Status: status, Header: answered,
	}
	posts := method == http.MethodPost && e.posted.Kind != "" && e.posted.Method != "initialize" && e.posted.Method != "server/discover"
	listens := method == http.MethodGet && asked.Get("Last-Event-ID") == "" && (e.response.InSession || e.response.Revision != "")
	if (posts || listens) && strings.Contains(asked.Get("Accept"), "event-stream") {
		e.warn(e.call, e.judge.warnings(e.call, e.posted.Method, e.response.Flaws(), at))
	}
}

func (e *exchange) takeHead() (head []*wire.Frame) {
	head, e.head = e.head, nil
	return head
}

// fail ends the exchange's call. A host that hangs up has cancelled it.
func (e *exchange) fail(failure *wire.Failure, at time.Time) {
	if head := e.takeHead(); head != nil {
		e.sink.Record(wire.Step{}, head...)
	}
	if errors.Is(failure, context.Canceled) || errors.Is(failure, io.ErrClosedPipe) {
		e.abandon(&e.route, wire.Cancelled, nil, at)
		return
	}
	e.sink.Record(wire.Step{Call: e.call}, &wire.Frame{At: at, Kind: wire.Warning, Body: "No answer: " + failure.Message})
	e.abandon(&e.route, wire.Failed, failure, at)
}

func (e *exchange) watch(body io.ReadCloser, header http.Header, direction wire.Direction, ended func(error)) *watched {
	seen := &stream{queue: e.queue}
	seen.split = func(handle func(transport.Piece)) *transport.Splitter { return transport.SplitBody(header, handle) }
	seen.take = func(piece transport.Piece, at time.Time) {
		if endpoint, err := url.Parse(piece.Text[:min(len(piece.Text), headBytes)]); piece.Event == "endpoint" && err == nil {
			e.route.Session = endpoint.RawQuery
			e.sink.Conceal(secretsOf(piece.Text, nil))
			e.note(at, wire.Note, "The server takes messages at "+piece.Text)
			return
		}
		step := e.read(piece, direction, e.route, e.response, at, e.takeHead()...)
		if direction == wire.Out {
			e.call, e.posted = step.Call, step.Message
		}
	}
	return &watched{body: body, seen: seen, ended: ended, isRequest: direction == wire.Out}
}

// watched is a body that the recorder reads along with.
type watched struct {
	body  io.ReadCloser
	seen  *stream
	ended func(error)

	isRequest bool
	touched   atomic.Bool

	mu   sync.Mutex // a request's body may be closed while it is being read
	over bool
	// unread counts down a request's declared length. Its last bytes may be answered before its end is read.
	unread int64
}

func (w *watched) Read(into []byte) (int, error) {
	w.touched.Store(true)
	n, err := w.body.Read(into)
	w.saw(into[:n], err)
	return n, err
}

func (w *watched) Close() error {
	// A request that could not be sent is a call all the same.
	if w.isRequest && !w.touched.Swap(true) {
		_, _ = io.CopyN(io.Discard, w, wire.MaxFrameBytes)
	}
	w.saw(nil, io.ErrClosedPipe)
	return w.body.Close()
}

func (w *watched) saw(chunk []byte, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.over {
		return
	}
	if len(chunk) > 0 {
		w.seen.pass(bytes.Clone(chunk))
		if w.unread -= int64(len(chunk)); w.unread == 0 {
			err = cmp.Or(err, io.EOF)
		}
	}
	if w.over = err != nil; w.over {
		w.seen.end()
		w.ended(err)
	}
}
