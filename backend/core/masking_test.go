package core_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func TestWhatIsShownAsAMaskIsMaskedWhenTheServerLogsIt(t *testing.T) {
	const hook = "https://hooks.example.com/services/T01/B02/q7Xw2LmZ9vRt4KbN8sYp3JdF"
	b := open(t).add(withEnv("STRIPE_KEY_LIVE", "live-key-81723", "DB_PW", "tr0wel", "ALERTS", hook, "SHOP", "3f9a1c7e5b2d", "CONF", "north-of-here"))
	equal(t, fmt.Sprint(b.server("s").Definition.Env),
		"[{STRIPE_KEY_LIVE [masked:STRIPE_KEY_LIVE]} {DB_PW [masked:DB_PW]} {ALERTS [masked:ALERTS]} {SHOP [masked:SHOP]} {CONF north-of-here}]")
	b.call("s", "exit", `{"code":1,"stderr":"using live-key-81723 tr0wel q7Xw2LmZ9vRt4KbN8sYp3JdF 3f9a1c7e5b2d in north-of-here"}`)
	b.logs("s", "in north-of-here")
	b.restart().nowhereStored("live-key-81723", "tr0wel", "q7Xw2LmZ9vRt4KbN8sYp3JdF", "3f9a1c7e5b2d")
}

func TestOneCookieAndThePasswordInsideBasicAreMasked(t *testing.T) {
	server := served(t, "s", mcptest.Handler(mcptest.Options{}))
	server.Headers = []config.Pair{
		{Name: "Cookie", Value: "theme=dark-green; sid=c00kie-value"},
		{Name: "Authorization", Value: "Basic " + base64.StdEncoding.EncodeToString([]byte("gardener:tr0wel-2026"))},
	}
	b := open(t).add(server)
	id := b.call("s", "echo", `{"said":"gardener tr0wel-2026 c00kie-value dark-green"}`).ID
	b = b.restart()
	b.nowhereStored("tr0wel-2026", "c00kie-value")
	contains(t, textOf(t, must(b.Pool.Call(id))(t)), "gardener ", " dark-green")
}

func TestACopiedCommandHasNoSecretEvenBeforeItIsSent(t *testing.T) {
	b := open(t, unlocked(t)).add(stdio("s", mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"code":{"format":"password"}}}}`}}))
	keyed := withEnv("API_KEY", "its-own-key-77")
	keyed.Name = "keyed"
	b.add(keyed).call("s", "echo", "")
	b = b.restart()
	command := b.History.Command(pool.Request{Server: "s", Method: wire.CallTool, Name: "login", Arguments: `{"code":"fern","password":"moss","note":"its-own-key-77","user":"ann"}`})
	lacks(t, command, "fern", "moss", "its-own-key-77")
	contains(t, command, `"user":"ann"`)
}

func TestADraftFromAPastCallOutlivesTheCall(t *testing.T) {
	const typed = `{"password":"moss","note":"tok-7c1d9f3b5e2a"}`
	b := open(t, unlocked(t)).add(stdio("s", mcptest.Options{}))
	b.call("s", "echo", `{"token":"tok-7c1d9f3b5e2a"}`)
	id := b.call("s", "echo", typed).ID
	b = b.restart()
	request := must(b.History.Request(t.Context(), id))(t)
	equal(t, request.Arguments, typed)
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), registry.Tool, "echo", request.Arguments))
	b.text("s", "echo", request.Arguments)
	b.nowhereStored("moss", "tok-7c1d9f3b5e2a")
	must(b.History.Prune(store.Pruning{}))(t)
	equal(t, must(b.restart().Drafts.Get(t.Context(), servers.SavedAs("s"), registry.Tool, "echo"))(t), typed)
}

func TestMarkingANameSecretSealsItsDraft(t *testing.T) {
	b := open(t, unlocked(t)).add(stdio("s", mcptest.Options{}))
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), registry.Tool, "echo", `{"answer":"marigold"}`))
	must(b.Marks.Set(t.Context(), b.ref("s"), "echo", "answer", store.Hidden))(t)
	b.nowhereStored("marigold")
	equal(t, must(b.Drafts.Get(t.Context(), b.ref("s"), registry.Tool, "echo"))(t), `{"answer":"marigold"}`)
}

func TestEveryPartOfADraftIsSealed(t *testing.T) {
	b := open(t, unlocked(t)).add(stdio("s", numericLogin))
	must(b.Pool.List(t.Context(), b.ref("s"), registry.Tool))(t)
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), "tool.aside1", "login", `{"pin":31415926535}`))
	b.nowhereStored("31415926535")
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), "tool.aside2", "login", `{"answer":"marigold"}`))
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), "tool.meta", "login", `{"answer":"larkspur"}`))
	must(b.Marks.Set(t.Context(), b.ref("s"), "login", "answer", store.Hidden))(t)
	b.nowhereStored("marigold", "larkspur")
	equal(t, must(b.Drafts.Get(t.Context(), b.ref("s"), "tool.aside2", "login"))(t), `{"answer":"marigold"}`)
}

func TestOnlyASecretGetsNoCompletions(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{
		Capabilities: `{"completions":{}}`, Replies: map[string][]string{"completion/complete": {`"result":{"completion":{"values":["a"]}}`}},
	}))
	must(b.Marks.Set(t.Context(), b.ref("s"), "p", "answer", store.Hidden))(t)
	must(b.Marks.Set(t.Context(), b.ref("s"), "p", "cart_token", store.Plain))(t)
	for name, want := range map[string]int{"key": 1, "project_key": 1, "session_id": 1, "cart_token": 1, "password": 0, "api_key": 0, "answer": 0} {
		values := must(b.Pool.Complete(t.Context(), b.ref("s"), pool.Completion{Server: "s", Kind: registry.Prompt, Name: "p", Argument: name}))(t)
		equal(t, fmt.Sprint(name, len(values)), fmt.Sprint(name, want))
	}
}

func TestAReportHidesWhatAStepCaptured(t *testing.T) {
	const given = `"result":{"content":[],"structuredContent":{"access_token":"tok-7c1d9f3b5e2a","pin":"730194","user":"ann"}}`
	path := writeFlow(t, `version: 1
steps:
  - server: s
    tool: login
    capture: {a: .json.access_token, b: .json.pin, c: .json.user}
  - server: s
    tool: again
    expect: ['[$a, $b, $c] == []']
`)
	for _, noHistory := range []bool{false, true} {
		b := open(t, headless, noPassphrase, func(o *core.Options) { o.Pool.NoHistory = noHistory })
		b.add(served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{wire.CallTool: {given, `"result":{"content":[]}`}}})))
		report := string(must(json.Marshal(b.flowReport(path, nil)))(t))
		contains(t, report, "[masked:access_token]", "[masked:pin]", "ann")
		lacks(t, report, "tok-7c1d9f3b5e2a", "730194")
	}
}

func TestASecretOutsideAnyCallGoesWithItsFrame(t *testing.T) {
	b := open(t, unlocked(t)).add(stdio("s", mcptest.Options{}))
	b.call("s", "push", `{"line":{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"a://b?password=hunt3r-7"}}}`)
	b.logs("s", "notifications/resources/updated")
	tag := must(b.Marks.Hidden(1))(t)[0].Tag
	b = b.restart()
	must(b.History.Prune(store.Pruning{}))(t)
	b.nowhereStored("hunt3r-7", tag)
}

func TestUndoingNotASecretHidesAResultAgain(t *testing.T) {
	const given = `"result":{"content":[],"structuredContent":{"access_token":"tok-7c1d9f3b5e2a"}}`
	b := open(t, unlocked(t)).add(served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{wire.CallTool: {given}}})))
	id := b.call("s", "login", "").ID
	equal(t, must(b.Marks.SetInCall(t.Context(), id, "access_token", store.Plain))(t), 1)
	equal(t, len(must(b.Marks.Hidden(id))(t)), 0)
	contains(t, must(b.History.CallFrames(id))(t)[3].Body, "tok-7c1d9f3b5e2a")
	equal(t, must(b.Marks.SetInCall(t.Context(), id, "access_token", store.Auto))(t), 1)
	b.nowhereStored("tok-7c1d9f3b5e2a")
	lacks(t, must(b.Pool.Call(id))(t).Reply.Value.Raw, "tok-7c1d9f3b5e2a")
}

func TestAListedURIKeepsItsPasswordOutOfTheFolderAndCanStillBeRead(t *testing.T) {
	const uri = "postgres://app:tr0wel-77@db/orders"
	b := open(t).add(served(t, "s", mcptest.Handler(mcptest.Options{Capabilities: `{"resources":{}}`, Replies: map[string][]string{
		"resources/list": {`"result":{"resources":[{"name":"orders","uri":"` + uri + `"}]}`}, wire.ReadResource: {`"result":{"contents":[]}`},
	}})))
	must(b.Pool.List(t.Context(), b.ref("s"), registry.Resource))(t)
	check(t, b.Drafts.SaveLayout(`{"tabs":[{"name":"`+uri+`"}]}`))
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), "resource.meta", uri, "{}"))
	b = b.restart()
	masked := gjson.Get(must(b.Drafts.Layout())(t), "tabs.0.name").Str
	equal(t, must(b.Pool.Catalog(b.ref("s"), registry.Resource))(t).Find(masked) != nil, true)
	equal(t, b.do(wire.ReadResource, masked, "").Outcome, wire.OK)
	b.nowhereStored("tr0wel-77")
}

func TestADeclaredWordIsHuntedInItsCallAndInLogs(t *testing.T) {
	server := withEnv("DB_PW", "marmalade", "DATABASE_URL", "postgresql://postgres:postgres@localhost/db")
	server.Args = stdio("s", mcptest.Options{Tools: []string{`{"name":"unlock","inputSchema":{"properties":{"phrase":{"format":"password"}}}}`}}).Args
	b := open(t).add(server)
	declared := b.call("s", "unlock", `{"phrase":"unlock","said":"tried unlock"}`).ID
	contains(t, must(b.History.CallFrames(declared))(t)[0].Body, `"name":"unlock"`, `"said":"tried [masked:phrase.`)
	b.call("s", "unlock", `{"phrase":"sesame","pin":"730194"}`)
	ordinary := b.call("s", "echo", `{"said":"marmalade sesame"}`).ID
	said := failureOf(t, b.call("s", "exit", `{"code":1,"stderr":"marmalade, sesame, 730194 on postgres"}`), wire.StageCall)
	contains(t, said, "[masked:DB_PW], [masked:phrase], [masked:pin] on postgres")
	b.logs("s", "[masked:DB_PW], [masked:phrase.")
	equal(t, must(b.Pool.Call(ordinary))(t).Arguments, `{"said":"marmalade sesame"}`)
}

func TestASecretStaysOneWhenItsNameIsEdited(t *testing.T) {
	server := withEnv("DB_PASSWORD", "plum-tree-81", "OTHR", "blue-heron-42", "API_KEY", "made-plain-7")
	server.Secret, server.Args = []string{"OTHR"}, append(server.Args, "--password", "red-kite-19", "--token=grey-seal-5")
	b := open(t).add(server).restart()
	edited := b.server("s").Definition
	edited.Env[0].Name, edited.Env[1].Name, edited.Plain = "DB_LOGIN", "OTHER", []string{"API_KEY"}
	edited.Args[2], edited.Args[4] = "-p", "--t=[masked:token]"
	must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	b.nowhereStored("plum-tree-81", "blue-heron-42", "red-kite-19", "grey-seal-5")
	equal(t, b.server("s").Definition.Env[2].Value, "made-plain-7")
	contains(t, b.text("s", "env", ""), "DB_LOGIN=plum-tree-81")

	edited = b.server("s").Definition
	edited.Args[2] = "first"
	_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited})
	contains(t, fmt.Sprint(err), "would be saved as it is")
}

func TestANewServerGetsNoSecretOfARemovedNamesake(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), registry.Tool, "echo", `{"password":"moss"}`))
	must(b.Marks.Set(t.Context(), b.ref("s"), "other", "password", store.Plain))(t)
	must(b.Roster.Remove(t.Context(), "s"))(t)
	b.add(stdio("s", mcptest.Options{}))
	equal(t, must(b.Drafts.Get(t.Context(), b.ref("s"), registry.Tool, "echo"))(t), "")
	equal(t, len(must(b.Marks.All("s"))(t)), 0)
}
