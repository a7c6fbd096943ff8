package session_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func TestAPinIsStrictOnEveryTransport(t *testing.T) {
	for _, revision := range wire.Revisions {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			b, options := Open(t), mcptest.Options{Revision: revision}
			sse := Served(t, "sse", mcptest.SSEHandler(options))
			sse.Transport = config.SSE
			for _, server := range []config.Server{Stdio("stdio", options), Served(t, "http", mcptest.Handler(options)), sse} {
				b.Add(server)
				for _, pin := range append([]string{""}, wire.Revisions...) {
					b.Use(server.Name, config.Server{Protocol: pin})
					switch err := b.Pool.Connect(t.Context(), b.Ref(server.Name)); pin {
					case "", revision:
						Check(t, err)
						Equal(t, b.Pool.State(b.Ref(server.Name)).Info.Protocol, revision)
					case wire.Revision20260728:
						Contains(t, err.Error(), pin, "2025-11-25 or earlier")
					default:
						Contains(t, err.Error(), pin, revision)
					}
					b.Pool.Disconnect(b.Ref(server.Name))
				}
			}
		})
	}
}

func TestEachRevisionGetsOnlyItsOwnCapabilities(t *testing.T) {
	const roots, full = `"roots":{}`, `{"sampling":{"tools":{}},"elicitation":{"form":{},"url":{}},"roots":{},`
	const apps = `"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}`
	for revision, want := range map[string]string{
		wire.Revision20241105: `{"sampling":{},` + roots + `}`,
		wire.Revision20250326: `{"sampling":{},` + roots + `}`,
		wire.Revision20250618: `{"sampling":{},"elicitation":{},` + roots + `,` + apps + `}}`,
		wire.Revision20251125: full + `"tasks":{"list":{},"cancel":{},"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}},` + apps + `}}`,
		wire.Revision20260728: full + apps + `,"io.modelcontextprotocol/tasks":{}}}`,
	} {
		server := Stdio("s", mcptest.Options{Revision: revision})
		server.Protocol, server.Roots, server.LogLevel = revision, []string{"/work space", "file:///other"}, "warning"
		b := Open(t).Add(server)
		Equal(t, b.Text("s", "ask", `{"method":"roots/list"}`), `{"roots":[{"uri":"file:///work%20space","name":"work space"},{"uri":"file:///other","name":"other"}]}`)
		b.Request(pool.Request{Method: wire.CallTool, Name: "echo", Meta: `{"trace":1.0}`})
		calls := b.Seen("s", wire.CallTool)
		meta := calls[len(calls)-2].Get("params._meta").Map()
		Equal(t, meta["trace"].Raw, "1.0")
		if revision == wire.Revision20260728 {
			Equal(t, meta["io.modelcontextprotocol/clientCapabilities"].Raw, want)
			Equal(t, meta["io.modelcontextprotocol/logLevel"].Str, "warning")
			Equal(t, len(b.Seen("s", "logging/setLevel")), 0)
			continue
		}
		Equal(t, len(meta), 2)
		Equal(t, b.Seen("s", "initialize")[0].Get("params.capabilities").Raw, want)
		Equal(t, b.Seen("s", "logging/setLevel")[0].Get("params.level").Str, "warning")
	}
}

func TestResourcesTemplatesPromptsAndCompletions(t *testing.T) {
	EveryWay(t, Library, func(t *testing.T, b *Bench) {
		Equal(t, Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Resource))(t).Find("note://a").Label, "a.txt")
		template := Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Template))(t).Definitions[0]
		Equal(t, gjson.Get(template.InputSchema, "[required,properties.path.type]").Raw, `[["shelf"],"array"]`)
		Equal(t, TextOf(t, b.Do(wire.ReadResource, template.Name, `{"shelf":"x y","path":["p",1.0],"q":"é"}`)), "A")
		Equal(t, b.Seen("s", wire.ReadResource)[0].Get("params.uri").Str, "note://x%20y/p/1.0?q=%C3%A9")
		Equal(t, TextOf(t, b.Do(wire.GetPrompt, "sum_up", `{"shelf":"x"}`)), "Sum up")

		asked := pool.Completion{Server: "s", Kind: registry.Prompt, Name: "sum_up", Argument: "note", Value: "a", Arguments: `{"shelf":"x","note":"a"}`}
		Equal(t, strings.Join(Must(b.Pool.Complete(t.Context(), b.Ref("s"), asked))(t), " "), "a ab")
		Equal(t, b.Seen("s", "completion/complete")[0].Get("params.context").Raw, `{"arguments":{"shelf":"x"}}`)
	})
}

func TestOnlyToolCallsQueue(t *testing.T) {
	b := Open(t).Add(Stdio("s", Library))
	b.Hold("s")
	Equal(t, TextOf(t, b.Do(wire.ReadResource, "note://a", "")), "A")
	// With two calls under way, a log message on stdio is neither's.
	composed := b.Do(wire.CallTool, "", `{"name":"flood","arguments":{"count":1}}`)
	Equal(t, len(Must(b.History.CallFrames(composed.ID))(t)), 2)
}

func TestTheComposerSendsAnything(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		Equal(t, b.Do("ping", "", "").Reply.Value.Raw, "{}")
		Equal(t, b.Do("no/such", "", "[1]").Reply.Code(), wire.CodeMethodNotFound)
		notified := b.Do("notifications/custom", "", `{"n":1.0}`)
		Equal(t, notified.Outcome, wire.OK)
		Equal(t, b.Seen("s", "notifications/custom")[0].Get("params").Raw, `{"n":1.0}`)
		Equal(t, b.Do(pool.RawMethod, "", `{"id":"mine" , "jsonrpc":"2.0","method":"ping"}`).Reply.Frame.RPCID, `"mine"`)
		Contains(t, b.Text("s", "seen", ""), `{"id":"mine" , `)
		Equal(t, b.Do(pool.RawMethod, "", `{oops`).Reply.Code(), -32700)

		first := b.Request(pool.Request{Method: wire.CallTool, Name: "echo", Arguments: `{"z":1.0}`, Meta: `{"own":1}`})
		again := Must(b.History.Recompose(Must(b.History.CallFrames(first.ID))(t)[0].ID))(t)
		Equal(t, again.Arguments, `{"name":"echo","arguments":{"z":1.0},"_meta":{"own":1}}`)
		Equal(t, TextOf(t, b.Request(again)), `{"z":1.0}`)
	})
}

func TestABatchIsSentAndEachReplyKept(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Revision: wire.Revision20250326}))
	result := b.Do(pool.RawMethod, "", `[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","id":"b","method":"no/such"}]`)
	Equal(t, result.Reply.Frame.RPCID, `"b"`)
	Equal(t, len(Must(b.History.CallFrames(result.ID))(t)), 3)
}
