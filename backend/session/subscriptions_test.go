package session_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestASubscriptionBringsUpdatesAndOutlivesItsSession(t *testing.T) {
	const update = `{"line":{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"note://a"}}}`
	EveryWay(t, Library, func(t *testing.T, b *Bench) {
		updated := func(seen int) {
			Eventually(t, "an update arrives", func() bool {
				b.Text("s", "push", update)
				return b.Server("s").Subscriptions[0].Updates > seen
			})
		}
		Equal(t, b.Do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
		updated(0)
		seen := Must(b.Pool.NextUpdate(t.Context(), b.Ref("s"), "note://a", 0))(t)
		if b.Server("s").Definition.Transport == config.Stdio {
			b.Call("s", "exit", "")
			updated(seen + 1) // the new session counts as one
			Eventually(t, "it subscribes again", func() bool {
				return strings.Contains(b.Text("s", "seen", ""), `"note://a"]`) || len(b.Seen("s", wire.Subscribe)) == 1
			})
		}
		Equal(t, b.Do(wire.Unsubscribe, "note://a", "").Outcome, wire.OK)
		Equal(t, len(b.Server("s").Subscriptions), 0)
	})
}

func TestASubscriptionThatEndsIsOpenedAgain(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Revision: wire.Revision20260728}))
	Eventually(t, "it listens", func() bool { return len(b.Seen("s", "subscriptions/listen")) == 1 })
	id := b.Seen("s", "subscriptions/listen")[0].Get("id").Raw
	b.Text("s", "push", `{"line":{"jsonrpc":"2.0","id":`+id+`,"result":{}}}`)
	Eventually(t, "it listens and lists again", func() bool {
		return len(b.Seen("s", "subscriptions/listen")) == 2 && len(b.Seen("s", "tools/list")) == 2
	})
}

func TestASubscriptionOverHTTPIsLiveOnlyWhileItsStreamIs(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		t.Run(revision, func(t *testing.T) {
			options := Library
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
			b := Open(t).Add(config.Server{Name: "s", Transport: config.HTTP, URL: server.URL + "/mcp"})
			live := func() bool { return b.Server("s").Subscriptions[0].Live }

			Equal(t, b.Do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
			Equal(t, live(), true)
			down.Store(true)
			Eventually(t, "it is paused", func() bool {
				server.CloseClientConnections()
				return !live()
			})
			seen := b.Server("s").Subscriptions[0].Updates
			down.Store(false)
			Eventually(t, "it is live again", live)
			Eventually(t, "the pause counts as an update", func() bool { return b.Server("s").Subscriptions[0].Updates > seen })
		})
	}
}

func TestASubscriptionThatANewProcessTakesUpCountsAsUpdated(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		t.Run(revision, func(t *testing.T) {
			options := Library
			options.Revision = revision
			b := Open(t).Add(Stdio("s", options))
			Equal(t, b.Do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
			b.Call("s", "exit", "")
			Eventually(t, "it is paused", func() bool { return !b.Server("s").Subscriptions[0].Live })
			Equal(t, b.Server("s").Subscriptions[0].Updates, 0)
			Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
			Eventually(t, "it counts as updated", func() bool { return b.Server("s").Subscriptions[0].Updates == 1 })
		})
	}
}

func TestASubscriptionThatANewSessionFailsToTakeUpIsNotLive(t *testing.T) {
	options := Library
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
	b := Open(t).Add(config.Server{Name: "s", Transport: config.HTTP, URL: server.URL + "/mcp"})
	live := func(at int) bool { return b.Server("s").Subscriptions[at].Live }
	Equal(t, b.Do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
	Equal(t, b.Do(wire.Subscribe, "note://b", "").Outcome, wire.OK)

	failing.Store(true)
	Check(t, b.Pool.Restart(t.Context(), b.Ref("s")))
	Eventually(t, "the other is live again", func() bool { return live(1) })
	Equal(t, live(0), false)
	failing.Store(false)
	Check(t, b.Pool.Restart(t.Context(), b.Ref("s")))
	Eventually(t, "the next session takes it up", func() bool { return live(0) })
}
