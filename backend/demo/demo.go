// Package demo is the built-in MCP server: a small tea shop whose tools,
// resources, prompt and skill between them use most of the protocol. It keeps no
// state: only the kettle, which follows the clock, answers differently twice.
package demo

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves the demo on standard input and output until the client
// hangs up or ctx ends.
func ServeStdio(ctx context.Context) error {
	err := newServer().Run(ctx, &mcp.StdioTransport{})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// newServer builds the tools on demand: the package is linked into every
// command, and must cost the others nothing at start-up.
func newServer() *mcp.Server {
	kettle := &kettle{}
	server := mcp.NewServer(
		&mcp.Implementation{Name: "patchbay-demo", Title: "Demo tea shop", Version: "1.0.0"},
		&mcp.ServerOptions{
			Instructions: "A make-believe tea shop. Start with search_products to find a SKU, then order it. " +
				"Nothing is stored, charged or shipped.",
			Capabilities:       &mcp.ServerCapabilities{Logging: &mcp.LoggingCapabilities{}, Extensions: map[string]any{skillsExtension: struct{}{}}},
			CompletionHandler:  complete,
			SubscribeHandler:   kettle.subscribe,
			UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		},
	)
	kettle.server = server
	addResources(server)
	addPrompts(server)
	addSkills(server)
	addSearchProducts(server)
	addPlaceOrder(server)
	addCancelOrder(server)
	addTrackParcel(server)
	addSalesChart(server)
	addSyncInventory(server)
	addDraftDescription(server)
	addEchoArguments(server)
	return server
}

// schema keeps a schema as written, so that clients show its fields in this order.
type schema = json.RawMessage

func readOnly() *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
}

func writes(destructive bool) *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{DestructiveHint: &destructive, OpenWorldHint: new(false)}
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
