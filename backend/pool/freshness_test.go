package pool_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func toolPage(name, more string) string {
	return fmt.Sprintf(`"result":{"resultType":"complete","cacheScope":"private","tools":[{"name":%q,"inputSchema":{"type":"object"}}]%s}`, name, more)
}

func listing(t *testing.T, revision, capabilities string, pages ...string) *Bench {
	options := mcptest.Options{Revision: revision, Capabilities: capabilities, Replies: map[string][]string{"tools/list": pages}}
	return Open(t).Add(Served(t, "s", mcptest.Handler(options)))
}

func TestAListIsFetchedAgainAtItsFirstUseAfterItsTTL(t *testing.T) {
	for name, pages := range map[string][]string{
		"one page":          {toolPage("old", `,"ttlMs":1`)},
		"the earliest page": {toolPage("old", `,"ttlMs":1,"nextCursor":"2"`), toolPage("other", `,"ttlMs":3600000`)},
		"none, and no news": {toolPage("old", `,"ttlMs":0`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := listing(t, wire.Revision20260728, `{"tools":{}}`, append(pages, toolPage("new", `,"ttlMs":3600000`))...)
			Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
			Eventually(t, "the new tool is listed", func() bool {
				b.Pool.Freshen(t.Context(), b.Ref("s"), registry.Tool)
				return Must(b.Pool.Catalog(b.Ref("s"), registry.Tool))(t).Find("new") != nil
			})
			Equal(t, len(b.Seen("s", "tools/list")), len(pages)+1)
		})
	}
}

func TestAFreshListIsNotFetchedAgain(t *testing.T) {
	for _, c := range []struct{ revision, ttl string }{
		{wire.Revision20260728, "3600000"}, {wire.Revision20260728, "1e300"},
		{wire.Revision20260728, "0"}, {wire.Revision20260728, "-5"}, // the server announces its changes
		{wire.Revision20251125, "0.001"}, // which has no ttlMs
	} {
		b := listing(t, c.revision, "", toolPage("echo", `,"ttlMs":`+c.ttl))
		b.Text("s", "echo", "")
		b.Text("s", "echo", "")
		Equal(t, len(b.Seen("s", "tools/list")), 1)
	}
}

func TestAnExpiredListStaysWhenItIsUnchangedOrCannotBeHad(t *testing.T) {
	page := toolPage("echo", `,"ttlMs":0.000001`)
	b := listing(t, wire.Revision20260728, "", page, page, page, `"error":{"code":-32603,"message":"down"}`)
	first := Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t)
	Equal(t, Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t), first)
	_, _ = b.Pool.List(t.Context(), b.Ref("s"), registry.Tool) // connecting may or may not have used a page
	for range 2 {
		list, err := b.Pool.List(t.Context(), b.Ref("s"), registry.Tool)
		Contains(t, fmt.Sprint(err), "down")
		Equal(t, list, first)
	}
	Equal(t, Must(b.Pool.Catalog(b.Ref("s"), registry.Tool))(t), first)
}

func TestACallWhoseHeadersAreRefusedIsSentOnceMore(t *testing.T) {
	const mirrored = `"result":{"resultType":"complete","ttlMs":3600000,"cacheScope":"private","tools":[` +
		`{"name":"echo","inputSchema":{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}}]}`
	for name, c := range map[string]struct {
		status        int
		wants, relist string
		sent          int32
		outcome       wire.Outcome
	}{
		"the new header mends it": {http.StatusBadRequest, "eu", mirrored, 2, wire.OK},
		"it is refused again":     {http.StatusBadRequest, "us", mirrored, 2, wire.RPCError},
		"the tool is gone":        {http.StatusBadRequest, "eu", toolPage("other", ""), 1, wire.RPCError},
		"the tool may have run":   {http.StatusOK, "eu", mirrored, 1, wire.RPCError},
	} {
		t.Run(name, func(t *testing.T) {
			var sent atomic.Int32
			options := mcptest.Options{Revision: wire.Revision20260728, Replies: map[string][]string{"tools/list": {toolPage("echo", `,"ttlMs":3600000`), c.relist}}}
			b := Open(t).Add(Served(t, "s", Faulty(options, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
				if message.Method != wire.CallTool {
					return false
				}
				sent.Add(1)
				if r.Header.Get("Mcp-Param-Region") == c.wants {
					return false
				}
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(c.status)
				fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32020,"message":"Mcp-Param-Region is wrong"}}`, message.ID.Raw)
				return true
			})))
			Equal(t, b.Call("s", "echo", `{"region":"eu"}`).Outcome, c.outcome)
			Equal(t, sent.Load(), c.sent)
		})
	}
}
