package mock

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"patchbay/backend/recording"
	"patchbay/backend/wire"
)

func request(arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":` + arguments + `}}`
}

// mockOf takes alternating arguments and the text of their results.
func mockOf(t *testing.T, pairs ...string) *Mock {
	page := func(result string) *wire.Frame {
		return &wire.Frame{Direction: wire.In, Kind: wire.Result, Method: "tools/list", Body: `{"id":1,"result":` + result + `}`}
	}
	recorded := &recording.Recording{Servers: []*recording.Server{{Name: "s", Frames: []*wire.Frame{
		page(`{"tools":[{"name":"t","inputSchema":{"type":"object"}}],"nextCursor":"2"}`), page(`{"tools":[{"name":"u","inputSchema":{"type":"object","properties":{"n":{"type":"integer","x-mcp-header":"N"}}}}]}`),
	}}}}
	for i := 0; i < len(pairs); i += 2 {
		recorded.Calls = append(recorded.Calls, &recording.Call{
			Call:   wire.Call{Server: "s"},
			Frames: []*wire.Frame{wire.Text(wire.Out, wire.Request, request(pairs[i]))},
			Reply:  &wire.Reply{Value: gjson.Parse(`{"content":[{"type":"text","text":"` + pairs[i+1] + `"}]}`)},
		})
	}
	m, err := New(recorded, "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMatching(t *testing.T) {
	m := mockOf(t, `{"a":"é","n":9007199254740993}`, "first", `{"n":9007199254740993,"a":"é"}`, "second", `{"key":"Bearer [masked:key.x]"}`, "secret")
	for _, test := range [][2]string{
		{`{"n":9007199254740992,"a":"é"}`, `"nearest":{"method":"tools/call","params":{"name":"t","arguments":{"a":"é","n":9007199254740993}}}`},
		{`{"n":9007199254740993,"a":"\u00e9"}`, "first"},
		{`{"a":"é","n":9007199254740993}`, "second"},
		{`{"a":"é","n":9007199254740993}`, "second"},
		{`{"a":"é","n":9007199254740993,"more":null}`, "-32602"},
		{`{"key":"Bearer anything"}`, "secret"},
		{`{"key":"Basic anything"}`, "-32602"},
		{`{`, "-32700"},
	} {
		if got := m.Answer(request(test[0])); !strings.Contains(got, test[1]) {
			t.Errorf("%s: got %s, want %s", test[0], got, test[1])
		}
	}
}

func TestTheOfficialClientOverHTTP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(mockOf(t, `{}`, "recorded").ServeHTTP))
	defer server.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if tools, err := session.ListTools(t.Context(), nil); err != nil || len(tools.Tools) != 2 {
		t.Fatalf("got %+v, %v", tools, err)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "t"})
	if err != nil || result.Content[0].(*mcp.TextContent).Text != "recorded" {
		t.Fatalf("got %+v, %v", result, err)
	}
}

func TestStatusesOverHTTP(t *testing.T) {
	const (
		meta    = `"_meta":{"` + versionKey + `":"2026-07-28","` + capabilitiesKey + `":{}}`
		version = "Mcp-Protocol-Version:2026-07-28 "
		calling = version + "Mcp-Method:tools/call "
	)
	message := func(method, params string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + `}}`
	}
	call, mirroring := message(wire.CallTool, `"name":"t",`+meta), message(wire.CallTool, `"name":"u","arguments":{"n":42.0},`+meta)
	m := mockOf(t, `{}`, "recorded")
	for _, test := range []struct {
		name, headers, body string
		status              int
		code                int64
	}{
		{"well made", calling + "Mcp-Name:t", call, 200, 0},
		{"an encoded name", calling + "Mcp-Name:=?base64?dA==?=", call, 200, 0},
		{"no name", calling, call, 400, -32020},
		{"another name", calling + "Mcp-Name:u", call, 400, -32020},
		{"no method", version + "Mcp-Name:t", call, 400, -32020},
		{"no version", "Mcp-Method:tools/call Mcp-Name:t", call, 400, -32020},
		{"another version", "Mcp-Protocol-Version:2025-11-25 Mcp-Method:tools/call Mcp-Name:t", call, 400, -32020},
		{"a mirrored argument, not recorded", calling + "Mcp-Name:u Mcp-Param-N:42", mirroring, 200, -32602},
		{"an argument that is not mirrored", calling + "Mcp-Name:u", mirroring, 400, -32020},
		{"a header with no argument", calling + "Mcp-Name:u Mcp-Param-N:42", message(wire.CallTool, `"name":"u",`+meta), 400, -32020},
		{"no _meta", calling + "Mcp-Name:t", message(wire.CallTool, `"name":"t"`), 400, -32602},
		{"no capabilities", calling + "Mcp-Name:t", strings.Replace(call, capabilitiesKey, "other", 1), 400, -32602},
		{"an unknown version", "Mcp-Protocol-Version:2099-01-01", strings.Replace(call, "2026-07-28", "2099-01-01", 1), 400, -32022},
		{"an unknown version in the header", "Mcp-Protocol-Version:1999-01-01", message("ping", ""), 400, -32022},
		{"an unknown method", version + "Mcp-Method:no/such", message("no/such", meta), 404, -32601},
		{"a dropped method", version + "Mcp-Method:ping", message("ping", meta), 404, -32601},
		{"a subscription with no headers", "", message("subscriptions/listen", meta), 400, -32020},
		{"a batch", calling + "Mcp-Name:t", "[" + call + "]", 400, -32600},
		{"a response", version, `{"jsonrpc":"2.0","id":1,"result":{}}`, 400, -32600},
		{"a notification", version, `{"jsonrpc":"2.0","method":"notifications/cancelled"}`, 202, 0},
		{"an older client", "", message("ping", ""), 200, 0},
		{"an older client's unknown method", "Mcp-Protocol-Version:2025-11-25", message("no/such", ""), 200, -32601},
	} {
		posted, response := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(test.body)), httptest.NewRecorder()
		for header := range strings.FieldsSeq(test.headers) {
			name, value, _ := strings.Cut(header, ":")
			posted.Header.Set(name, value)
		}
		m.ServeHTTP(response, posted)
		if response.Code != test.status || gjson.Get(response.Body.String(), "error.code").Int() != test.code {
			t.Errorf("%s: got %d %s, want %d and code %d", test.name, response.Code, response.Body, test.status, test.code)
		}
	}
}
