package transport_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func TestCookiesReturnToTheirServerAloneAndAreNeverStored(t *testing.T) {
	t.Parallel()
	const value = "n0de-7f3a9c1e"
	var sent, sentElsewhere atomic.Value
	server := Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
		switch message.Method {
		case "server/discover":
			w.Header()["Set-Cookie"] = []string{"lb=" + value + "; Secure", "n=1", "typed=theirs", "far=1; Path=/other", "gone=1"}
			w.WriteHeader(http.StatusUnauthorized)
			return true
		case "initialize":
			w.Header().Set("Set-Cookie", "gone=; Max-Age=0")
		case wire.CallTool:
			sent.Store(r.Header.Get("Cookie"))
		}
		return false
	}))
	server.Headers, server.Plain = []config.Pair{{Name: "Cookie", Value: "typed=ours"}}, []string{"Cookie"}
	neighbour := Served(t, "other", Faulty(mcptest.Options{}, func(_ http.ResponseWriter, r *http.Request, _ wire.Message) bool {
		sentElsewhere.Store(r.Header.Get("Cookie"))
		return false
	}))
	b := Open(t).Add(server).Add(neighbour)
	b.Text("s", "echo", `{"said":"it was `+value+`"}`)
	Equal(t, sent.Load(), "typed=ours; lb="+value+"; n=1")
	b.Text("other", "echo", "")
	Equal(t, sentElsewhere.Load(), "")
	b.Restart().NowhereStored(value, "; n=1", "far=1")
}

func TestACookieGoesBackAsItWasSet(t *testing.T) {
	t.Parallel()
	cookies := []string{"route=node1,zoneA", `j={"n":1}`, `q="a b"`, "sp=a b", "list[0]=é", "nameless", "empty="}
	var sent atomic.Value
	b := Open(t).Add(Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
		for _, cookie := range cookies {
			w.Header().Add("Set-Cookie", cookie+" ; Path=/")
		}
		if message.Method == wire.CallTool {
			sent.Store(r.Header.Get("Cookie"))
		}
		return false
	})))
	b.Text("s", "echo", "")
	Equal[any](t, sent.Load(), strings.Join(cookies, "; "))
}

func TestLoopbackNamesNeedNoResolverAndNoTLS(t *testing.T) {
	t.Parallel()
	served := Served(t, "s", mcptest.Handler(mcptest.Options{Revision: wire.Revision20260728}))
	served.Headers = []config.Pair{{Name: "Authorization", Value: "Bearer header-secret"}}
	for _, host := range []string{"LOCALHOST.", "app.localhost"} {
		server := served
		server.URL = strings.Replace(served.URL, "127.0.0.1", host, 1)
		Equal(t, Open(t).Add(server).Text("s", "echo", ""), "{}")
	}
}

func TestAServerOfOneRequestAtATimeLosesItsGetStream(t *testing.T) {
	t.Parallel()
	var turn sync.RWMutex
	var streaming atomic.Bool
	b := Open(t, Headless).Add(Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, _ wire.Message) bool {
		if r.Method != http.MethodGet {
			turn.RLock()
			defer turn.RUnlock()
			return false
		}
		turn.Lock()
		defer turn.Unlock()
		streaming.Store(true)
		defer streaming.Store(false)
		mcptest.EventStream(w)
		<-r.Context().Done()
		return true
	})))
	Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
	for !strings.Contains(b.Log("s"), "stays closed") {
		Eventually(t, "the stream is open or given up", func() bool { return streaming.Load() || strings.Contains(b.Log("s"), "stays closed") })
		Equal(t, b.Text("s", "echo", ""), "{}")
	}
	Equal(t, b.Text("s", "echo", ""), "{}")
}

func TestARefusalGetsTheHintThatMendsIt(t *testing.T) {
	t.Parallel()
	cases := []struct {
		status int
		body   string
		stage  wire.Stage
		says   string
	}{
		{421, "Invalid Host header", wire.StageHTTP, "allowed hosts"},
		{403, "Invalid Host: shop.test", wire.StageHTTP, "allowed hosts"},
		{407, "", wire.StageConnect, "HTTP_PROXY"},
		{400, "The plain HTTP request was sent to HTTPS port", wire.StageTLS, "try https://"},
		{301, "", wire.StageHTTP, "a redirect to http://127.0.0.1:"},
	}
	for _, c := range cases {
		server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/moved")
			http.Error(w, c.body, c.status)
		}))
		Contains(t, FailureOf(t, Open(t).Add(server).Call("s", "echo", ""), c.stage), c.says)
	}
}

func TestAStatusWithNoWordsGetsThem(t *testing.T) {
	t.Parallel()
	server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "HTTP/1.1 404 \r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
			_ = conn.Close()
		}
	}))
	Contains(t, FailureOf(t, Open(t).Add(server).Call("s", "echo", ""), wire.StageHTTP), "answered 404 Not Found to")
}

func TestAServerThatCannotBeReachedIsNoLongerConnected(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		served := httptest.NewUnstartedServer(mcptest.Handler(mcptest.Options{Revision: revision}))
		served.Config.SetKeepAlivesEnabled(false)
		served.Start()
		t.Cleanup(served.Close)
		b := Open(t).Add(config.Server{Name: "s", Transport: config.HTTP, URL: served.URL})
		b.Text("s", "echo", "")
		Check(t, served.Listener.Close())
		FailureOf(t, b.Call("s", "echo", ""), wire.StageConnect)
		Eventually(t, "it has failed", func() bool { return b.Pool.State(b.Ref("s")).Status == session.Failed })
	}
}
