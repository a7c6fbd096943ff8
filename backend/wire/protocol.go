package wire

// The revisions of MCP, which sort as text.
const (
	Revision20241105 = "2024-11-05"
	Revision20250326 = "2025-03-26"
	Revision20250618 = "2025-06-18"
	Revision20251125 = "2025-11-25" // the last with `initialize`
	Revision20260728 = "2026-07-28"
)

// Revisions lists those that Patchbay speaks, oldest first.
var Revisions = []string{Revision20241105, Revision20250326, Revision20250618, Revision20251125, Revision20260728}

// AppMimeType is that of a tool's own interface, in the MCP Apps extension.
const AppMimeType = "text/html;profile=mcp-app"

// The JSON-RPC error codes that Patchbay sends or acts on.
const (
	CodeUserRejected       = -1
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
	CodeURLRequired        = -32042
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternal           = -32603
)

// The methods that name what they act on.
const (
	CallTool     = "tools/call"
	ReadResource = "resources/read"
	Subscribe    = "resources/subscribe"
	Unsubscribe  = "resources/unsubscribe"
	GetPrompt    = "prompts/get"
	Complete     = "completion/complete"
)

// ListedFor maps the method of a list to the method that calls its entries by name.
var ListedFor = map[string]string{"tools/list": CallTool, "prompts/list": GetPrompt}
