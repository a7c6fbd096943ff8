package conform_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"patchbay/backend/conform"
	"patchbay/backend/wire"
)

const old, modern = wire.Revision20251125, wire.Revision20260728

func describe(flaws []wire.Flaw) string {
	var lines []string
	for _, flaw := range flaws {
		lines = append(lines, string(flaw.Rule)+" "+flaw.Message)
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, subject any, flaws []wire.Flaw, want string) {
	t.Helper()
	if got := describe(flaws); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%.200v\n got: %s\nwant: %s", subject, got, want)
	}
}

func TestAFlawHasItsPathAndWhatWasExpected(t *testing.T) {
	const call, list, schema = wire.CallTool, "tools/list", `"name":"t","inputSchema":{"type":"object"}`
	long := strings.Repeat(`line\n`, 20_000)
	for _, c := range []struct{ revision, method, members, want string }{
		{old, call, `"result":{"content":"hello"}`, "invalid-message result.content: expected an array, got a string"},
		{old, call, `"result":{"content":[{"type":"text","text":{}},{"type":"image","data":"AAAA"}]}`, "result.content[0].text: expected a string, got an object\ninvalid-message result.content[1].mimeType: expected a string, got nothing"},
		{old, call, `"result":{"content":[ {"text": "` + long + `", "type":"text"} , {"type":"text","text":1}]}`, "result.content[1].text: expected a string, got a number"},
		{old, call, `"result":{"content":[{"type":"image","mimeType":"image/png","data":"data:image/png;base64,AAAA"}]}`, "data: expected padded base64"},
		{old, call, `"result":{"content":[{"type":"` + long + `"}]}`, `or "text", got a string`},
		{old, call, `"result":{"content":[1,1,1,1,1,1,1,1,1,1,1,1]}`, "result.content[9]: expected an object, got a number (and more after it)"},
		{old, call, `"result":{"content":[{"type":"text","text":"` + "\xff" + `"}]}`, "transport-rule The message is not valid UTF-8."},
		{old, call, `"result":{"content":[]},"error":null`, "malformed-frame error: expected nothing in this result, got null"},
		{wire.Revision20241105, call, `"result":{"content":[{"type":"audio","data":"","mimeType":"a/b"}]}`, "ignored-advice result.content[0]: audio came with 2025-03-26"},
		{old, list, `"result":{"tools":[{` + schema + `,"title":null}]}`, "result.tools[0].title: expected a string, got null"},
		{old, list, `"result":{"tools":[{` + schema + `,"execution":{"taskSupport":"yes"}}]}`, `taskSupport: expected "forbidden", "optional" or "required", got "yes"`},
		{old, list, `"result":{"tools":[],"nextCursor":null}`, "result.nextCursor: expected a string, got null"},
		{old, list, `"result":{"tools":[{"name":"t","inputSchema":{"type":"object","properties":{"a b":true}}}]}`, `properties["a b"]: expected an object, got a boolean`},
		{modern, list, `"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","tools":[{"name":"t","inputSchema":{"type":"object","properties":{"a":true}}}]}`, ""},
		{modern, list, `"result":{"resultType":"complete","tools":[]}`, `result.cacheScope: expected "public" or "private", got nothing` + "\ninvalid-message result.ttlMs:"},
		{"", "initialize", `"result":{"protocolVersion":"2025-06-18","capabilities":{}}`, "result.serverInfo: expected an object, got nothing"},
		{modern, call, `"result":{"content":[]}`, `result.resultType: expected "complete", got nothing`},
		{modern, call, `"result":{"resultType":"input-required"}`, `result.resultType: expected "complete", "input_required" or "task", got "input-required"`},
		{modern, call, `"result":{"resultType":"input_required"}`, "result: expected inputRequests or requestState, got neither"},
		{modern, wire.ReadResource, `"error":{"code":-32002,"message":"gone"}`, "error.code: -32002 is reserved"},
		{modern, "", `"method":"roots/list"`, "since 2026-07-28 a server sends no requests"},
		{"", "server/discover", `"error":"what?"`, ""},
		{"", "server/discover", `"result":null`, ""},
		{old, "own/method", `"result":{"content":1}`, ""},
	} {
		s := sample{revision: c.revision, method: c.method, body: `{"jsonrpc":"2.0","id":1,` + c.members + `}`}
		expect(t, s.body, s.flaws(), c.want)
	}
}

func TestTheRulesOfTheTransports(t *testing.T) {
	response := func(revision string, posted wire.Kind, status int, header ...string) conform.Response {
		r := conform.Response{Revision: revision, Posted: posted, Status: status, Header: http.Header{}}
		for i := 0; i < len(header); i += 2 {
			r.Header.Set(header[i], header[i+1])
		}
		return r
	}
	const kind, json = "Content-Type", "application/json"
	for _, c := range []struct {
		conform.Response
		want string
	}{
		{response(old, wire.Request, 200, kind, "Application/JSON; charset=UTF-8", "Mcp-Session-Id", "a-1"), ""},
		{response(old, wire.Request, 502, kind, "text/html"), ""},
		{response(old, wire.Request, 200, kind, "text/plain"), `expected application/json or text/event-stream, got "text/plain"`},
		{response(old, wire.Request, 200, kind, json+"; charset=latin1"), "expected the charset utf-8"},
		{response(old, wire.Request, 200, kind, json, "Mcp-Session-Id", "a 1"), "only visible ASCII"},
		{response(modern, wire.Request, 200, kind, json, "Mcp-Session-Id", "a"), "ignored-advice Mcp-Session-Id"},
		{response(old, wire.Notification, 202), ""},
		{response(old, wire.Notification, 204), "expected 202, got 204"},
		{response(old, wire.Result, 202, "Content-Length", "8"), "expected none, got 8 bytes"},
		{response(old, "", 405), ""},
		{response(old, "", 404), "ignored-advice HTTP status of the GET: should be 405"},
		{response(old, "", 200, kind, "text/html"), "expected text/event-stream"},
	} {
		expect(t, c.Response, c.Flaws(), c.want)
	}
	unknown := wire.Peek(`{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"no"}}`)
	expect(t, "2026", response(modern, wire.Request, 200, kind, json).Carrying(unknown), "expected 404, got 200")
	expect(t, "2025", response(old, wire.Request, 200, kind, json).Carrying(unknown), "")
	for line, want := range map[string]string{`  "jsonrpc": "2.0",`: "spans several lines", unknown.Body + unknown.Body: "share a line", "Listening": ""} {
		expect(t, line, conform.Line(line), want)
	}
}

func BenchmarkJudge(b *testing.B) {
	var tools []string
	for i := range 5000 {
		tools = append(tools, fmt.Sprintf(`{"name":"tool_%d","description":"Finds the orders of a customer, newest first.","annotations":{"readOnlyHint":true},"inputSchema":`+
			`{"type":"object","properties":{"customer":{"type":"string","description":"Its id"},"limit":{"type":"integer"},"open":{"type":"boolean"}},"required":["customer"]}}`, i))
	}
	const row = `{"id":12345,"name":"A row"},`
	rows := "[" + strings.Repeat(row, 10<<20/len(row)) + "{}]"
	for _, c := range []struct{ name, method, result string }{
		{"10MB-text", wire.CallTool, `{"content":[{"type":"text","text":` + wire.Quote(rows)[:10<<20] + ` "}]}`},
		{"10MB-structured", wire.CallTool, `{"content":[],"structuredContent":{"rows":` + rows + `}}`},
		{"10MB-image", wire.CallTool, `{"content":[{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("Ab3/", 10<<18) + `"}]}`},
		{"small", wire.CallTool, `{"content":[{"type":"text","text":"ok"}]}`},
		{"5000-tools", "tools/list", `{"tools":` + wire.Array(tools) + `}`},
	} {
		messages, err := wire.Parse(`{"jsonrpc":"2.0","id":1,"result":` + c.result + `}`)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if flaws := conform.Judge(messages[0], conform.Context{Revision: old, Method: c.method}); flaws != nil {
					b.Fatal(flaws)
				}
			}
		})
	}
}
