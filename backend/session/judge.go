package session

import (
	"maps"
	"net/http"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/conform"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

const (
	// largestJudgedFirst is the largest message that waits for its own judging.
	largestJudgedFirst = 256 << 10
	// mostWarnings bounds the different ones of a call, and those outside calls.
	mostWarnings = 200
)

// warnings is what has been said of one call, or of the server outside any.
type warnings struct {
	mu     sync.Mutex
	said   map[[2]string]bool // by method and text
	judged chan struct{}      // closed when the large messages so far have been judged; nil if there were none
}

// isNews reports whether a warning is to be recorded, and notes it.
func (w *warnings) isNews(method, text string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := [2]string{method, text}
	if w.said[key] || len(w.said) == mostWarnings {
		return false
	}
	if w.said == nil {
		w.said = map[[2]string]bool{}
	}
	w.said[key] = true
	return true
}

// forget lets the warnings about a method be recorded again.
func (w *warnings) forget(method string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.said, func(key [2]string, _ bool) bool { return key[0] == method })
}

// AwaitWarnings returns once the large messages so far that belong to no call, such as a long list, have been judged.
func (s *Session) AwaitWarnings() {
	if judged := s.rpc.warned.pending(); judged != nil {
		<-judged
	}
}

// inTurn returns work that runs after all that it was given before.
func (w *warnings) inTurn(work func()) func() {
	w.mu.Lock()
	defer w.mu.Unlock()
	earlier, done := w.judged, make(chan struct{})
	w.judged = done
	return func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		work()
	}
}

func (w *warnings) pending() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.judged
}

func (e *endpoint) warningsOf(owner *call) *warnings {
	if owner == nil {
		return &e.warned
	}
	return &owner.warned
}

// warnOnce keeps a mistake that a server repeats from doubling the log.
func (e *endpoint) warnOnce(owner *call, text string) {
	if e.warned.isNews("", text) {
		e.log(owner, wire.Warning, text)
	}
}

// blame records a breach of the protocol, which a message of method showed:
// once for each call, and once outside them all.
func (e *endpoint) blame(owner *call, kind wire.FaultKind, method, text string) {
	about := "" // any other mistake is the same one, whichever method shows it
	if kind == wire.InvalidMessage || kind == wire.IgnoredAdvice {
		about = method
	}
	if e.warningsOf(owner).isNews(about, text) {
		e.record(owner, wire.Text("", wire.Warning, text).Blame(kind, method))
	}
}

func (e *endpoint) blameAll(owner *call, method string, flaws []wire.Flaw) {
	for _, flaw := range flaws {
		e.blame(owner, flaw.Rule, method, flaw.Message)
	}
}

// judgedRevision is the revision that messages are held to. Unlike Info, it never names one that is only
// being tried, and it is set before the message after the handshake's reply is read.
func (e *endpoint) judgedRevision() string {
	revision, _ := e.settledOn.Load().(string)
	return revision
}

// judge records the flaws of a message; of a large one, in the background. request is the one that it answers, if any.
func (e *endpoint) judge(owner *call, message wire.Message, request *exchange) {
	known, method := conform.Context{Revision: e.judgedRevision()}, message.Method
	if request != nil {
		known.Method, known.Params, method = request.method, request.params, request.method
		if response := request.response.Load(); response != nil {
			e.blameAll(owner, method, response.Carrying(message))
		}
	}
	// Raw text lacks our _meta, so a server of both eras may answer it as an older one.
	if request != nil && owner != nil && owner.method == Raw && e.modern() {
		known.Revision = gjson.Get(request.params, metaPath(versionKey)).Str
	}
	work := func() { e.blameAll(owner, method, conform.Judge(message, known)) }
	if len(message.Body) <= largestJudgedFirst {
		work()
		return
	}
	work = e.warningsOf(owner).inTurn(work)
	if !e.life.Go(work) {
		work()
	}
}

// Responded judges the head of a response on Streamable HTTP.
func (r receiver) Responded(response *http.Response, posted wire.Kind) {
	head := &conform.Response{
		Revision: r.s.rpc.judgedRevision(), Posted: posted, Status: response.StatusCode, Header: response.Header,
		InSession: response.Request.Header.Get(transport.SessionHeader) != "",
	}
	method := ""
	if r.request != nil {
		method = r.request.method
		r.request.response.Store(head)
	}
	// Until a handshake succeeds, the URL may not be of this transport at all: see agree.
	if head.Revision != "" {
		r.s.rpc.blameAll(r.owner, method, head.Flaws())
	}
}

// agree notes the revision that the reply to our own handshake settles on, and judges the response that brought it.
func (e *endpoint) agree(request *exchange, reply wire.Message) {
	revision := conform.Agreed(request.method, reply)
	if revision == "" || request.owner != nil {
		return
	}
	e.settledOn.Store(revision)
	if response := request.response.Load(); response != nil {
		head := *response
		head.Revision = revision
		e.blameAll(nil, request.method, head.Flaws())
	}
}

// isProbe reports whether a request is our own `server/discover`, which an older server may refuse in any way.
func (e *endpoint) isProbe(request *exchange) bool {
	return request != nil && request.owner == nil && request.method == "server/discover" && e.judgedRevision() < wire.Revision20260728
}
