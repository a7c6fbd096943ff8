package demo

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addEchoArguments uses the SDK's raw handler: the typed one would reorder keys and round numbers.
func addEchoArguments(server *mcp.Server) {
	server.AddTool(&mcp.Tool{
		Name:        "echo_arguments",
		Title:       "Echo the arguments",
		Description: "Return the arguments byte for byte, to see exactly what a client sends. Accepts any fields.",
		Annotations: readOnly(),
		InputSchema: schema(`{"type": "object", "additionalProperties": true, "properties": {
			"message": {"type": "string"},
			"z": {"type": "number", "description": "Try 1.0: it should not arrive as 1."},
			"id": {"type": "integer", "description": "Try 9007199254740993: it should not be rounded."}
		}}`),
	}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := req.Params.Arguments
		if len(arguments) == 0 {
			arguments = []byte("{}")
		}
		result := textResult(string(arguments))
		result.StructuredContent = arguments
		return result, nil
	})
}
