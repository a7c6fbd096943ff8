package apps

import (
	"context"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// testPage plays an app's page.
type testPage struct {
	*View
	t      *testing.T
	unread []string
}

func openPage(t *testing.T, server Server, ui string) *testPage {
	t.Helper()
	v := NewView(pageOf(t, "<p>", ui), server, Subject{Arguments: "{}", Wait: noResult})
	t.Cleanup(func() { v.torn(); v.Close() })
	return &testPage{View: v, t: t}
}

func noResult(context.Context) (result, reason string) { return "", "there is no call" }

func (p *testPage) post(id, method, params string) {
	p.Receive(wire.Object("jsonrpc", `"2.0"`, "id", id, "method", wire.Quote(method), "params", params))
}

func (p *testPage) start(capabilities string) {
	p.post("0", "ui/initialize", wire.Object("appCapabilities", capabilities))
	p.post("", "ui/notifications/initialized", "")
}

// until takes news until it satisfies holds.
func (p *testPage) until(holds func(State) bool) State {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		news := p.Next(10 * time.Millisecond)
		if p.unread = append(p.unread, news.Messages...); holds(news.State) {
			return news.State
		}
	}
	p.t.Fatal("it never came")
	return State{}
}

func (p *testPage) now() State { return p.until(func(State) bool { return true }) }

// sent returns the next message whose member at path is want.
func (p *testPage) sent(path, want string) (message gjson.Result) {
	p.t.Helper()
	p.until(func(State) bool {
		for len(p.unread) > 0 {
			if message, p.unread = parse(p.unread[0]), p.unread[1:]; message.Get(path).String() == want {
				return true
			}
		}
		return false
	})
	return message
}

func (p *testPage) answer(method, member, value string) (request gjson.Result) {
	p.t.Helper()
	request = p.sent("method", method)
	p.Receive(wire.Object("jsonrpc", `"2.0"`, "id", request.Get("id").Raw, member, value))
	return request
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}
