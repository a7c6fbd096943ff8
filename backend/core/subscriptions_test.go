package core_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestASubscriptionOverHTTPIsLiveOnlyWhileItsStreamIs(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		t.Run(revision, func(t *testing.T) {
			options := library
			options.Revision = revision
			sound := mcptest.Handler(options)
			var down atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if down.Load() {
					w.WriteHeader(http.StatusBadGateway)
				} else {
					sound.ServeHTTP(w, r)
				}
			}))
			t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
			b := open(t).add(config.Server{Name: "s", Transport: config.HTTP, URL: server.URL + "/mcp"})
			live := func() bool { return b.server("s").Subscriptions[0].Live }

			equal(t, b.do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
			equal(t, live(), true)
			down.Store(true)
			eventually(t, "it is paused", func() bool {
				server.CloseClientConnections()
				return !live()
			})
			seen := b.server("s").Subscriptions[0].Updates
			down.Store(false)
			eventually(t, "it is live again", live)
			eventually(t, "the pause counts as an update", func() bool { return b.server("s").Subscriptions[0].Updates > seen })
		})
	}
}

func TestASubscriptionThatANewProcessTakesUpCountsAsUpdated(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		t.Run(revision, func(t *testing.T) {
			options := library
			options.Revision = revision
			b := open(t).add(stdio("s", options))
			equal(t, b.do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
			b.call("s", "exit", "")
			eventually(t, "it is paused", func() bool { return !b.server("s").Subscriptions[0].Live })
			equal(t, b.server("s").Subscriptions[0].Updates, 0)
			check(t, b.Pool.Connect(t.Context(), b.ref("s")))
			eventually(t, "it counts as updated", func() bool { return b.server("s").Subscriptions[0].Updates == 1 })
		})
	}
}

func TestASubscriptionThatANewSessionFailsToTakeUpIsNotLive(t *testing.T) {
	options := library
	options.Revision = wire.Revision20251125
	sound := mcptest.Handler(options)
	var failing atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if failing.Load() && bytes.Contains(body, []byte("note://a")) {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		sound.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	b := open(t).add(config.Server{Name: "s", Transport: config.HTTP, URL: server.URL + "/mcp"})
	live := func(at int) bool { return b.server("s").Subscriptions[at].Live }
	equal(t, b.do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
	equal(t, b.do(wire.Subscribe, "note://b", "").Outcome, wire.OK)

	failing.Store(true)
	check(t, b.Pool.Restart(t.Context(), b.ref("s")))
	eventually(t, "the other is live again", func() bool { return live(1) })
	equal(t, live(0), false)
	failing.Store(false)
	check(t, b.Pool.Restart(t.Context(), b.ref("s")))
	eventually(t, "the next session takes it up", func() bool { return live(0) })
}
