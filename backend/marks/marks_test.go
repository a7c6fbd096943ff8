package marks_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestMarkingANameSecretSealsItsDraft(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, "echo", `{"answer":"marigold"}`))
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", "answer", store.Hidden))(t)
	b.NowhereStored("marigold")
	Equal(t, Must(b.Drafts.Get(t.Context(), b.Ref("s"), registry.Tool, "echo"))(t), `{"answer":"marigold"}`)
}

func TestUndoingNotASecretHidesAResultAgain(t *testing.T) {
	const given = `"result":{"content":[],"structuredContent":{"access_token":"tok-7c1d9f3b5e2a"}}`
	b := Open(t, Unlocked(t)).Add(Served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{wire.CallTool: {given}}})))
	id := b.Call("s", "login", "").ID
	Equal(t, Must(b.Marks.SetInCall(t.Context(), id, "access_token", store.Plain))(t), 1)
	Equal(t, len(Must(b.Marks.Hidden(id))(t)), 0)
	Contains(t, Must(b.History.CallFrames(id))(t)[3].Body, "tok-7c1d9f3b5e2a")
	Equal(t, Must(b.Marks.SetInCall(t.Context(), id, "access_token", store.Auto))(t), 1)
	b.NowhereStored("tok-7c1d9f3b5e2a")
	Lacks(t, Must(b.Pool.Call(id))(t).Reply.Value.Raw, "tok-7c1d9f3b5e2a")
}

func TestAMarkHidesWhatWasTypedForCompletions(t *testing.T) {
	for kind, name := range map[registry.Kind]string{registry.Prompt: "p", registry.Template: VaultTemplate} {
		b := Open(t, Unlocked(t)).Add(Stdio("s", VaultServer))
		complete := func(name, argument, value, draft string) {
			Must(b.Pool.Complete(t.Context(), b.Ref("s"), pool.Completion{Server: "s", Kind: kind, Name: name, Argument: argument, Value: value, Arguments: draft}))(t)
		}
		complete(name, "phrase", "marig", "{}")
		complete(name, "phrase", "marigold", "{}")
		Must(b.Marks.Set(t.Context(), b.Ref("s"), name, "phrase", store.Hidden))(t)
		b.NowhereStored("marig")
		Equal(t, strings.Count(b.Log("s"), `"values":["[masked:phrase]"]`), 2)

		complete(name, "owner", "ada", `{"word":"otter"}`)
		complete("other", "word", "walnut", "{}")
		Must(b.Marks.Set(t.Context(), b.Ref("s"), name, "word", store.Hidden))(t)
		b.NowhereStored("otter")
		Contains(t, b.Log("s"), `"value":"ada"`, `"value":"walnut"`, "larkspur")
	}
}

func TestASecretMarkHoldsForResults(t *testing.T) {
	const given = `"result":{"content":[{"type":"text","text":"{\"Voucher\":\"heron\"}"}],"structuredContent":{"Voucher":"blue-heron-42","type":"gift"}}`
	b := Open(t, Unlocked(t)).Add(Served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{wire.CallTool: {given, given}}})))
	set := func(name string, mark store.Mark) int {
		return Must(b.Marks.Set(t.Context(), b.Ref("s"), "login", name, mark))(t)
	}
	id := b.Call("s", "login", "").ID
	Equal(t, set("voucher", store.Hidden), 1)
	Equal(t, set("voucher", store.Hidden), 0)
	Equal(t, set("type", store.Hidden), 1)
	b.Call("s", "login", "")
	b.NowhereStored("heron")
	Equal(t, set("voucher", store.Auto), 2)
	Contains(t, Must(b.History.CallFrames(id))(t)[3].Body, `\"heron\"`, "blue-heron-42", `"type":"text"`, `"type":"[masked:type.`)
}
