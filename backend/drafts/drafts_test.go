package drafts_test

import (
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/store"
)

func TestADraftFromAPastCallOutlivesTheCall(t *testing.T) {
	const typed = `{"password":"moss","note":"tok-7c1d9f3b5e2a"}`
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"token":"tok-7c1d9f3b5e2a"}`)
	id := b.Call("s", "echo", typed).ID
	b = b.Restart()
	request := Must(b.History.Request(t.Context(), id))(t)
	Equal(t, request.Arguments, typed)
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, "echo", request.Arguments))
	b.Text("s", "echo", request.Arguments)
	b.NowhereStored("moss", "tok-7c1d9f3b5e2a")
	Must(b.History.Prune(store.Pruning{}))(t)
	Equal(t, Must(b.Restart().Drafts.Get(t.Context(), servers.SavedAs("s"), registry.Tool, "echo"))(t), typed)
}

func TestEveryPartOfADraftIsSealed(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", NumericLogin))
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t)
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), "tool.aside1", "login", `{"pin":31415926535}`))
	b.NowhereStored("31415926535")
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), "tool.aside2", "login", `{"answer":"marigold"}`))
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), "tool.meta", "login", `{"answer":"larkspur"}`))
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "login", "answer", store.Hidden))(t)
	b.NowhereStored("marigold", "larkspur")
	Equal(t, Must(b.Drafts.Get(t.Context(), b.Ref("s"), "tool.aside2", "login"))(t), `{"answer":"marigold"}`)
}

func TestASaveThatComesLateGivesANamesakeNoSecret(t *testing.T) {
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "first"})
	const secret, plain = `{"password":"moss"}`, `{"memo":"kept"}`
	savedAs := func(generation, tool, text string) string {
		Check(t, b.Drafts.For(generation).Save(t.Context(), b.Ref("s"), registry.Tool, tool, text))
		return Must(b.Drafts.Get(t.Context(), b.Ref("s"), registry.Tool, tool))(t)
	}
	first := b.Server("s").Generation
	Equal(t, savedAs(first, "login", secret), secret)

	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(config.Server{Name: "s", Transport: config.Stdio, Command: "second"})
	Equal(t, savedAs(first, "login", secret), "")
	Equal(t, savedAs(first, "note", plain), plain)
	Equal(t, savedAs(b.Server("s").Generation, "login", secret), secret)
}
