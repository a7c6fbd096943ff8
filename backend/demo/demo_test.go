package demo_test

import (
	"bytes"
	"context"
	"encoding/json"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"patchbay/backend/demo"
)

// inBothEras runs test against one endpoint, once by each protocol.
func inBothEras(t *testing.T, test func(*testing.T, *mcp.ClientSession)) {
	t.Helper()
	server := httptest.NewServer(demo.Handler())
	defer server.Close()
	for _, version := range []string{"2026-07-28", "2025-11-25"} {
		t.Run(version, func(t *testing.T) {
			client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
				ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"reason": "Too slow", "refund": "voucher"}}, nil
				},
				CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
					return &mcp.CreateMessageResult{Role: "assistant", Model: "test", Content: &mcp.TextContent{Text: "Grassy."}}, nil
				},
			})
			session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL},
				&mcp.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			if got := session.InitializeResult().ProtocolVersion; got != version {
				t.Fatalf("negotiated %s", got)
			}
			test(t, session)
		})
	}
}

func call(t *testing.T, session *mcp.ClientSession, tool, arguments string) *mcp.CallToolResult {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return result
}

func TestTools(t *testing.T) {
	cases := []struct {
		tool, arguments, want string
		isError               bool
	}{
		{"search_products", `{"category":"black","in_stock":true}`, `"total":1`, false},
		{"search_products", `{"limit":0}`, "minimum", true},
		{"place_order", `{"items":[{"sku":"TEA-101","quantity":2}],"shipping":{"city":"Ghent","method":"express"}}`, `"total":35.5`, false},
		{"place_order", `{"items":[{"sku":"TEA-202","quantity":1}],"shipping":{"city":"Ghent"}}`, "0 in stock", true},
		{"cancel_order", `{}`, "ORD-1042 was cancelled: Too slow. Refunded to voucher.", false},
		{"draft_description", `{}`, "Sencha, first flush: Grassy.", false},
		{"track_parcel", `{}`, "unavailable", true},
		{"sync_inventory", `{"shelves":2,"delay_ms":0}`, "Counted 59 units on 2 shelves.", false},
		{"echo_arguments", `{"z":1.0,"id":9007199254740993}`, `{"z":1.0,"id":9007199254740993}`, false},
	}
	inBothEras(t, func(t *testing.T, session *mcp.ClientSession) {
		for _, c := range cases {
			result := call(t, session, c.tool, c.arguments)
			text := result.Content[0].(*mcp.TextContent).Text
			if !strings.Contains(text, c.want) || result.IsError != c.isError {
				t.Errorf("%s %s = %q (isError %v), want %q (%v)", c.tool, c.arguments, text, result.IsError, c.want, c.isError)
			}
		}
		chart := call(t, session, "sales_chart", `{"weeks":4}`).Content[1].(*mcp.ImageContent)
		if _, err := png.Decode(bytes.NewReader(chart.Data)); err != nil {
			t.Errorf("the chart is not a PNG: %v", err)
		}
	})
}

func TestHandlerAnswersOnlyLoopback(t *testing.T) {
	handler := demo.Handler()
	for _, c := range []struct {
		host, origin string
		refused      bool
	}{
		{"127.0.0.1:80", "", false},
		{"[::1]:80", "http://localhost:5173", false},
		{"shop.example", "", true},
		{"localhost.shop.example", "", true},
		{"localhost:80", "https://shop.example", true},
		{"localhost:80", "null", true},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/mcp", nil)
		request.Host = c.host
		request.Header.Set("Origin", c.origin)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if refused := response.Code == http.StatusForbidden; refused != c.refused {
			t.Errorf("Host %q, Origin %q: status %d", c.host, c.origin, response.Code)
		}
	}
}

func TestListenRefusesOtherInterfaces(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "8080"} {
		if listener, err := demo.Listen(t.Context(), address); err == nil {
			_ = listener.Close()
			t.Errorf("listened on %s", address)
		}
	}
}
