package mask_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestWhatIsShownAsAMaskIsMaskedWhenTheServerLogsIt(t *testing.T) {
	const hook = "https://hooks.example.com/services/T01/B02/q7Xw2LmZ9vRt4KbN8sYp3JdF"
	b := Open(t).Add(WithEnv("STRIPE_KEY_LIVE", "live-key-81723", "DB_PW", "tr0wel", "ALERTS", hook, "SHOP", "3f9a1c7e5b2d", "CONF", "north-of-here"))
	Equal(t, fmt.Sprint(b.Server("s").Definition.Env),
		"[{STRIPE_KEY_LIVE [masked:STRIPE_KEY_LIVE]} {DB_PW [masked:DB_PW]} {ALERTS [masked:ALERTS]} {SHOP [masked:SHOP]} {CONF north-of-here}]")
	b.Call("s", "exit", `{"code":1,"stderr":"using live-key-81723 tr0wel q7Xw2LmZ9vRt4KbN8sYp3JdF 3f9a1c7e5b2d in north-of-here"}`)
	b.Logs("s", "in north-of-here")
	b.Restart().NowhereStored("live-key-81723", "tr0wel", "q7Xw2LmZ9vRt4KbN8sYp3JdF", "3f9a1c7e5b2d")
}

func TestOneCookieAndThePasswordInsideBasicAreMasked(t *testing.T) {
	server := Served(t, "s", mcptest.Handler(mcptest.Options{}))
	server.Headers = []config.Pair{
		{Name: "Cookie", Value: "theme=dark-green; sid=c00kie-value"},
		{Name: "Authorization", Value: "Basic " + base64.StdEncoding.EncodeToString([]byte("gardener:tr0wel-2026"))},
	}
	b := Open(t).Add(server)
	id := b.Call("s", "echo", `{"said":"gardener tr0wel-2026 c00kie-value dark-green"}`).ID
	b = b.Restart()
	b.NowhereStored("tr0wel-2026", "c00kie-value")
	Contains(t, TextOf(t, Must(b.Pool.Call(id))(t)), "gardener ", " dark-green")
}

func TestASecretOutsideAnyCallGoesWithItsFrame(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "push", `{"line":{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"a://b?password=hunt3r-7"}}}`)
	b.Logs("s", "notifications/resources/updated")
	tag := Must(b.Marks.Hidden(1))(t)[0].Tag
	b = b.Restart()
	Must(b.History.Prune(store.Pruning{}))(t)
	b.NowhereStored("hunt3r-7", tag)
}

func TestAListedURIKeepsItsPasswordOutOfTheFolderAndCanStillBeRead(t *testing.T) {
	const uri = "postgres://app:tr0wel-77@db/orders"
	b := Open(t).Add(Served(t, "s", mcptest.Handler(mcptest.Options{Capabilities: `{"resources":{}}`, Replies: map[string][]string{
		"resources/list": {`"result":{"resources":[{"name":"orders","uri":"` + uri + `"}]}`}, wire.ReadResource: {`"result":{"contents":[]}`},
	}})))
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Resource))(t)
	Check(t, b.Drafts.SaveLayout(`{"tabs":[{"name":"`+uri+`"}]}`))
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), "resource.meta", uri, "{}"))
	b = b.Restart()
	masked := gjson.Get(Must(b.Drafts.Layout())(t), "tabs.0.name").Str
	Equal(t, Must(b.Pool.Catalog(b.Ref("s"), registry.Resource))(t).Find(masked) != nil, true)
	Equal(t, b.Do(wire.ReadResource, masked, "").Outcome, wire.OK)
	b.NowhereStored("tr0wel-77")
}

func TestADeclaredWordIsHuntedInItsCallAndInLogs(t *testing.T) {
	server := WithEnv("DB_PW", "marmalade", "DATABASE_URL", "postgresql://postgres:postgres@localhost/db")
	server.Args = Stdio("s", mcptest.Options{Tools: []string{`{"name":"unlock","inputSchema":{"properties":{"phrase":{"format":"password"}}}}`}}).Args
	b := Open(t).Add(server)
	declared := b.Call("s", "unlock", `{"phrase":"unlock","said":"tried unlock"}`).ID
	Contains(t, Must(b.History.CallFrames(declared))(t)[0].Body, `"name":"unlock"`, `"said":"tried [masked:phrase.`)
	b.Call("s", "unlock", `{"phrase":"sesame","pin":"730194"}`)
	ordinary := b.Call("s", "echo", `{"said":"marmalade sesame"}`).ID
	said := FailureOf(t, b.Call("s", "exit", `{"code":1,"stderr":"marmalade, sesame, 730194 on postgres"}`), wire.StageCall)
	Contains(t, said, "[masked:DB_PW], [masked:phrase], [masked:pin] on postgres")
	b.Logs("s", "[masked:DB_PW], [masked:phrase.")
	Equal(t, Must(b.Pool.Call(ordinary))(t).Arguments, `{"said":"marmalade sesame"}`)
}

func TestTypedPasswordsAreMaskedAndAMaskIsNeverSent(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"pin":{"type":"string","format":"password"}}}}`}}))
	const first = `{"pin":"first-pin-typed","api_key":"named-like-one"}`
	id := b.Call("s", "login", first).ID
	b.Call("s", "login", `{"pin":"second-pin-typed"}`)
	asked := b.Start("s", "ask", Form)
	Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Accept, Content: `{"pin":"answered-pin"}`}))
	Contains(t, TextOf(t, Must(asked.Wait())(t)), "answered-pin")
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, "login", `{"pin":"draft-pin"}`))

	masked := Must(b.Pool.Call(id))(t).Arguments
	Contains(t, masked, "[masked:pin.")
	Equal(t, b.Text("s", "login", masked), first)
	b = b.Restart()
	b.NowhereStored("first-pin-typed", "named-like-one", "second-pin-typed", "answered-pin", "draft-pin")
	Equal(t, b.Text("s", "login", masked), first)
	b.NowhereStored("first-pin-typed", "named-like-one")
	Must(b.History.Prune(store.Pruning{}))(t)
	b = b.Restart()
	Contains(t, FailureOf(t, b.Call("s", "login", masked), wire.StageSettings), "enter the value again")
	Equal(t, Must(b.Drafts.Get(t.Context(), b.Ref("s"), registry.Tool, "login"))(t), `{"pin":"draft-pin"}`)
}

func TestAPasswordFieldIsMaskedInAComposedCall(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"pin":{"format":"password"}}}}`}}))
	Contains(t, TextOf(t, b.Do(wire.CallTool, "", `{"name":"login","arguments":{"pin":"composed-pin"}}`)), "composed-pin")
	const frame = `{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"login","arguments":{"pin":"raw-text-pin"}}}`
	Contains(t, TextOf(t, b.Do(pool.RawMethod, "", frame)), "raw-text-pin")
	b.Restart().NowhereStored("composed-pin", "raw-text-pin")
}
