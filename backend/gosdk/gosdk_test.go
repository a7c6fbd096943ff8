package gosdk_test

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"patchbay/backend/gosdk"
	"patchbay/backend/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheClientSaysWhatItRefuses(t *testing.T) {
	const old, modern = wire.Revision20251125, wire.Revision20260728
	for _, c := range []struct{ revision, method, members, says string }{
		{old, "initialize", `"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"s","version":"1"}}`, ""},
		{old, "initialize", `"result":{"protocolVersion":"1.0","capabilities":{}}`, "unsupported protocol version"},
		{old, "server/discover", `"error":"what?"`, ""},
		{modern, "server/discover", `"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{}}`, ""},
		{modern, "server/discover", `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":true}}`, "cannot unmarshal"},
		{old, "tools/list", `"result":{"tools":[{"name":7}]}`, "cannot unmarshal"},
		{modern, "tools/list", `"result":{"tools":[{"name":"t","inputSchema":{"type":"object","properties":{"a":{"type":"object","x-mcp-header":"A"}}}}]}`, "x-mcp-header"},
		{old, wire.CallTool, `"result":{"content":[{"type":"text","text":"ok"}]}`, ""},
		{old, wire.CallTool, `"result":{"content":"hello"}`, "cannot unmarshal … into"},
		{modern, wire.CallTool, `"result":{"resultType":"complete","content":[{"type":"video"}]}`, "video"},
		{modern, wire.CallTool, `"result":{"resultType":"input_required","requestState":"s"}`, ""},
		{modern, wire.CallTool, `"result":{"resultType":"task","taskId":"t"}`, ""},
		{old, wire.CallTool, `"error":{"code":-32602,"message":"no"}`, ""},
		{old, wire.CallTool, `"error":{"code":"E1","message":"no"}`, "cannot unmarshal"},
		{old, "own/method", `"result":{"content":1}`, ""},
	} {
		frame := wire.Peek(`{"jsonrpc":"2.0","id":4,`+c.members+`}`).Frame(wire.In, wire.Frame{}.At)
		frame.Method = c.method
		got := gosdk.Refusals([]*wire.Frame{wire.Text(wire.In, wire.Stderr, "a log"), frame}, c.revision)
		if c.says == "" && got != nil || c.says != "" && (len(got) != 1 || got[0].Frame != frame || !strings.Contains(got[0].Message, c.says)) {
			t.Errorf("%s %s: got %v, want %q", c.method, c.members, got, c.says)
		}
	}
}
