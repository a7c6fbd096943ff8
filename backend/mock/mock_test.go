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
		page(`{"tools":[{"name":"t","inputSchema":{"type":"object"}}],"nextCursor":"2"}`), page(`{"tools":[{"name":"u","inputSchema":{"type":"object"}}]}`),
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
