package mcptest

import (
	"fmt"
	"io"
	"net/http"
	"sync"

	"patchbay/backend/wire"
)

// SessionID is the session that Handler gives out before 2026-07-28.
const SessionID = "session-1"

// Handler serves Streamable HTTP. A test wraps it to add faults.
func Handler(options Options) http.Handler {
	s := newServer(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodGet:
			send, end := EventStream(w)
			defer end()
			s.mu.Lock()
			s.push = send
			s.mu.Unlock()
			<-r.Context().Done()
		case http.MethodPost:
			s.post(w, r)
		}
	})
}

func (s *server) post(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	messages, err := wire.Parse(string(body))
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`)
		return
	}
	if !s.receive(messages[0]) {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if messages[0].Method == "initialize" {
		w.Header().Set("Mcp-Session-Id", SessionID)
	}
	send, end := EventStream(w)
	defer end()
	s.handle(request{Message: messages[0], send: send, gone: r.Context().Done()})
}

// EventStream starts a response of events. After end, send does nothing.
func EventStream(w http.ResponseWriter) (send func(data string), end func()) {
	w.Header().Set("Content-Type", "text/event-stream")
	flusher := http.NewResponseController(w)
	_ = flusher.Flush()
	var mu sync.Mutex
	ended := false
	send = func(data string) {
		mu.Lock()
		defer mu.Unlock()
		if !ended {
			fmt.Fprintf(w, "data: %s\n\n", data)
			_ = flusher.Flush()
		}
	}
	return send, func() {
		mu.Lock()
		defer mu.Unlock()
		ended = true
	}
}

// SSEHandler serves the HTTP+SSE transport of 2024-11-05 to one client at a time.
func SSEHandler(options Options) http.Handler {
	s := newServer(options)
	var gone <-chan struct{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodGet:
			send, end := EventStream(w)
			defer end()
			s.mu.Lock()
			s.push, gone = send, r.Context().Done()
			s.mu.Unlock()
			send("/messages?to=1\nevent: endpoint")
			<-r.Context().Done()
		case r.URL.Path == "/messages":
			body, _ := io.ReadAll(r.Body)
			if message := wire.Peek(string(body)); s.receive(message) {
				s.mu.Lock()
				go s.handle(request{Message: message, send: s.push, gone: gone})
				s.mu.Unlock()
			}
			w.WriteHeader(http.StatusAccepted)
		default:
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
	})
}
