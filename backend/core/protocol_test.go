package core_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestAPinIsStrictOnEveryTransport(t *testing.T) {
	for _, revision := range wire.Revisions {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			b, options := open(t), mcptest.Options{Revision: revision}
			sse := served(t, "sse", mcptest.SSEHandler(options))
			sse.Transport = config.SSE
			for _, server := range []config.Server{stdio("stdio", options), served(t, "http", mcptest.Handler(options)), sse} {
				b.add(server)
				for _, pin := range append([]string{""}, wire.Revisions...) {
					b.use(server.Name, config.Server{Protocol: pin})
					switch err := b.Pool.Connect(t.Context(), b.ref(server.Name)); pin {
					case "", revision:
						check(t, err)
						equal(t, b.Pool.State(b.ref(server.Name)).Info.Protocol, revision)
					case wire.Revision20260728:
						contains(t, err.Error(), pin, "2025-11-25 or earlier")
					default:
						contains(t, err.Error(), pin, revision)
					}
					b.Pool.Disconnect(b.ref(server.Name))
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
		server := stdio("s", mcptest.Options{Revision: revision})
		server.Protocol, server.Roots, server.LogLevel = revision, []string{"/work space", "file:///other"}, "warning"
		b := open(t).add(server)
		equal(t, b.text("s", "ask", `{"method":"roots/list"}`), `{"roots":[{"uri":"file:///work%20space","name":"work space"},{"uri":"file:///other","name":"other"}]}`)
		b.request(pool.Request{Method: wire.CallTool, Name: "echo", Meta: `{"trace":1.0}`})
		calls := b.seen("s", wire.CallTool)
		meta := calls[len(calls)-2].Get("params._meta").Map()
		equal(t, meta["trace"].Raw, "1.0")
		if revision == wire.Revision20260728 {
			equal(t, meta["io.modelcontextprotocol/clientCapabilities"].Raw, want)
			equal(t, meta["io.modelcontextprotocol/logLevel"].Str, "warning")
			equal(t, len(b.seen("s", "logging/setLevel")), 0)
			continue
		}
		equal(t, len(meta), 2)
		equal(t, b.seen("s", "initialize")[0].Get("params.capabilities").Raw, want)
		equal(t, b.seen("s", "logging/setLevel")[0].Get("params.level").Str, "warning")
	}
}

var library = mcptest.Options{
	Capabilities: `{"tools":{},"resources":{"subscribe":true},"prompts":{},"completions":{}}`,
	Replies: map[string][]string{
		"resources/list":           {`"result":{"resources":[{"uri":"note://a","name":"a.txt"}]}`},
		"resources/templates/list": {`"result":{"resourceTemplates":[{"uriTemplate":"note://{shelf}{/path*}{?q}","name":"Notes"}]}`},
		"resources/read":           {`"result":{"contents":[{"uri":"note://a","text":"A"}]}`},
		"prompts/list":             {`"result":{"prompts":[{"name":"sum_up","arguments":[{"name":"shelf","required":true},{"name":"note"}]}]}`},
		"prompts/get":              {`"result":{"messages":[{"role":"user","content":{"type":"text","text":"Sum up"}}]}`},
		"completion/complete":      {`"result":{"completion":{"values":["a","ab"]}}`},
	},
}

func TestResourcesTemplatesPromptsAndCompletions(t *testing.T) {
	everyWay(t, library, func(t *testing.T, b *bench) {
		equal(t, must(b.Pool.List(t.Context(), b.ref("s"), registry.Resource))(t).Find("note://a").Label, "a.txt")
		template := must(b.Pool.List(t.Context(), b.ref("s"), registry.Template))(t).Definitions[0]
		equal(t, gjson.Get(template.InputSchema, "[required,properties.path.type]").Raw, `[["shelf"],"array"]`)
		equal(t, textOf(t, b.do(wire.ReadResource, template.Name, `{"shelf":"x y","path":["p",1.0],"q":"é"}`)), "A")
		equal(t, b.seen("s", wire.ReadResource)[0].Get("params.uri").Str, "note://x%20y/p/1.0?q=%C3%A9")
		equal(t, textOf(t, b.do(wire.GetPrompt, "sum_up", `{"shelf":"x"}`)), "Sum up")

		asked := pool.Completion{Server: "s", Kind: registry.Prompt, Name: "sum_up", Argument: "note", Value: "a", Arguments: `{"shelf":"x","note":"a"}`}
		equal(t, strings.Join(must(b.Pool.Complete(t.Context(), b.ref("s"), asked))(t), " "), "a ab")
		equal(t, b.seen("s", "completion/complete")[0].Get("params.context").Raw, `{"arguments":{"shelf":"x"}}`)
	})
}

func TestOnlyToolCallsQueue(t *testing.T) {
	b := open(t).add(stdio("s", library))
	b.hold("s")
	equal(t, textOf(t, b.do(wire.ReadResource, "note://a", "")), "A")
	// With two calls under way, a log message on stdio is neither's.
	composed := b.do(wire.CallTool, "", `{"name":"flood","arguments":{"count":1}}`)
	equal(t, len(must(b.History.CallFrames(composed.ID))(t)), 2)
}

func TestASubscriptionBringsUpdatesAndOutlivesItsSession(t *testing.T) {
	const update = `{"line":{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"note://a"}}}`
	everyWay(t, library, func(t *testing.T, b *bench) {
		updated := func(seen int) {
			eventually(t, "an update arrives", func() bool {
				b.text("s", "push", update)
				return b.server("s").Subscriptions[0].Updates > seen
			})
		}
		equal(t, b.do(wire.Subscribe, "note://a", "").Outcome, wire.OK)
		updated(0)
		seen := must(b.Pool.NextUpdate(t.Context(), b.ref("s"), "note://a", 0))(t)
		if b.server("s").Definition.Transport == config.Stdio {
			b.call("s", "exit", "")
			updated(seen + 1) // the new session counts as one
			eventually(t, "it subscribes again", func() bool {
				return strings.Contains(b.text("s", "seen", ""), `"note://a"]`) || len(b.seen("s", wire.Subscribe)) == 1
			})
		}
		equal(t, b.do(wire.Unsubscribe, "note://a", "").Outcome, wire.OK)
		equal(t, len(b.server("s").Subscriptions), 0)
	})
}

func TestASubscriptionThatEndsIsOpenedAgain(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{Revision: wire.Revision20260728}))
	eventually(t, "it listens", func() bool { return len(b.seen("s", "subscriptions/listen")) == 1 })
	id := b.seen("s", "subscriptions/listen")[0].Get("id").Raw
	b.text("s", "push", `{"line":{"jsonrpc":"2.0","id":`+id+`,"result":{}}}`)
	eventually(t, "it listens and lists again", func() bool {
		return len(b.seen("s", "subscriptions/listen")) == 2 && len(b.seen("s", "tools/list")) == 2
	})
}

func TestTheComposerSendsAnything(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		equal(t, b.do("ping", "", "").Reply.Value.Raw, "{}")
		equal(t, b.do("no/such", "", "[1]").Reply.Code(), wire.CodeMethodNotFound)
		notified := b.do("notifications/custom", "", `{"n":1.0}`)
		equal(t, notified.Outcome, wire.OK)
		equal(t, b.seen("s", "notifications/custom")[0].Get("params").Raw, `{"n":1.0}`)
		equal(t, b.do(pool.RawMethod, "", `{"id":"mine" , "jsonrpc":"2.0","method":"ping"}`).Reply.Frame.RPCID, `"mine"`)
		contains(t, b.text("s", "seen", ""), `{"id":"mine" , `)
		equal(t, b.do(pool.RawMethod, "", `{oops`).Reply.Code(), -32700)

		first := b.request(pool.Request{Method: wire.CallTool, Name: "echo", Arguments: `{"z":1.0}`, Meta: `{"own":1}`})
		again := must(b.History.Recompose(must(b.History.CallFrames(first.ID))(t)[0].ID))(t)
		equal(t, again.Arguments, `{"name":"echo","arguments":{"z":1.0},"_meta":{"own":1}}`)
		equal(t, textOf(t, b.request(again)), `{"z":1.0}`)
	})
}

func TestABatchIsSentAndEachReplyKept(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{Revision: wire.Revision20250326}))
	result := b.do(pool.RawMethod, "", `[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","id":"b","method":"no/such"}]`)
	equal(t, result.Reply.Frame.RPCID, `"b"`)
	equal(t, len(must(b.History.CallFrames(result.ID))(t)), 3)
}

func TestTheWireLogIsFiltered(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	b.text("s", "echo", `{"pad":"`+strings.Repeat("x", 100_000)+`","at":"The End"}`)
	b.text("s", "echo", `{"a":"100%"}`)
	count := func(search string, kinds ...wire.Kind) int {
		_, total, err := b.History.FrameRows(store.FrameFilter{Server: "s", Search: search, Kinds: kinds})
		check(t, err)
		return total
	}
	equal(t, count("the end"), 2)
	equal(t, count("the end", wire.Result), 1)
	equal(t, count("%"), 2)
	equal(t, count("INITIALIZE", wire.Request, wire.Result), 2)
}
