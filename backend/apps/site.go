package apps

import (
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// Site serves the open apps on loopback. It listens from the first app on, and
// keeps its port, since the window's page allows frames from that one only.
type Site struct {
	mu     sync.Mutex
	server *http.Server
	host   string
	pages  map[string]Page
}

// Publish serves a page at an address that cannot be guessed, until withdrawn.
func (s *Site) Publish(page Page) (address string, withdraw func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", nil, err
		}
		server := &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second}
		s.server, s.host, s.pages = server, listener.Addr().String(), map[string]Page{}
		go func() { _ = server.Serve(listener) }() // until Close
	}
	path := "/" + rand.Text()
	s.pages[path] = page
	return "http://" + s.host + path, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.pages, path)
	}, nil
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	page, found := s.pages[r.URL.Path]
	found = found && r.Host == s.host && r.Method == http.MethodGet && r.Header.Get("Origin") == ""
	s.mu.Unlock()
	for name, value := range map[string]string{
		"Content-Security-Policy": page.policy.header(), "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store",
		"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff", "X-DNS-Prefetch-Control": "off",
	} {
		w.Header().Set(name, value)
	}
	if !found {
		http.NotFound(w, r)
		return
	}
	_, _ = io.WriteString(w, page.html)
}

// Close stops listening.
func (s *Site) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		_ = s.server.Close()
	}
}
