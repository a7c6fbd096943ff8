package roster_test

import (
	"context"
	"errors"
	"testing"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestHistoryFollowsARenameAndOutlivesARemoval(t *testing.T) {
	b := Open(t).Add(Stdio("old", mcptest.Options{})).Add(Stdio("other", mcptest.Options{}))
	b.Call("old", "echo", "")
	_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "old", Server: Stdio("other", mcptest.Options{})})
	Equal(t, errors.Is(err, reject.ErrInvalid), true)
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "old", Server: Stdio("new", mcptest.Options{})}))(t)
	Must(b.Roster.Remove(t.Context(), "new"))(t)
	Equal(t, len(Must(b.History.Calls(store.Filter{Server: "new", Limit: 5}))(t)), 1)
	Equal(t, b.Log("old"), "")
	Must(b.UndoRemove("new"))(t)
	Equal(t, b.Text("new", "echo", ""), "{}")
}

func TestARenameKeepsARemovedNamesakesWorkApart(t *testing.T) {
	for restoredAs, renamesBack := range map[string]bool{"a (old)": false, "a": true} {
		b := Open(t).Add(Stdio("a", mcptest.Options{})).Add(Stdio("b", mcptest.Options{}))
		rename := func(from, to string) string {
			return Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: from, Server: Stdio(to, mcptest.Options{})}))(t)
		}
		calls := map[string]int64{}
		for _, name := range []string{"a", "b"} {
			request := pool.Request{Method: wire.CallTool, Name: "echo"}
			running := Must(b.Pool.Start(t.Context(), b.Ref(name), request, pool.CallOptions{Source: wire.FromCLI}))(t)
			<-running.Done()
			calls[name] = running.ID
			Check(t, b.Drafts.Save(t.Context(), b.Ref(name), registry.Tool, "echo", `{"password":"moss-`+name+`"}`))
		}
		hasWorkOf := func(name, first string) {
			t.Helper()
			Equal(t, len(Must(b.History.Calls(store.Filter{Server: name, Limit: 5}))(t)), 1)
			Equal(t, Must(b.History.Replay(t.Context(), calls[first]))(t).Request.Server, name)
			Contains(t, Must(b.Drafts.Get(t.Context(), servers.SavedAs(name), registry.Tool, "echo"))(t), "moss-"+first)
		}

		Must(b.Roster.Remove(t.Context(), "a"))(t)
		Contains(t, rename("b", "a"), `kept as "a (old)"`)
		hasWorkOf("a", "b")
		hasWorkOf("a (old)", "a")
		Equal(t, Must(b.History.Replay(t.Context(), calls["a"]))(t).Reachable, false)

		if renamesBack {
			Equal(t, rename("a", "b"), "")
		}
		Equal(t, Must(b.UndoRemove("a"))(t).Name, restoredAs)
		hasWorkOf(restoredAs, "a")
		Equal(t, b.Text(restoredAs, "echo", ""), "{}")
	}
}

func TestUndoOutlastsANewServerOfTheSameName(t *testing.T) {
	b := Open(t, NoPassphrase)
	Must(b.Roster.Save(t.Context(), roster.Edit{Server: WithEnv("API_KEY", Secret), KeepForRun: true}))(t)
	first := b.Server("s").Generation
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, "echo", `{"text":"unsent"}`))
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("s", mcptest.Options{}))
	Equal(t, b.Server("s").Generation == first, false)
	Contains(t, Must(b.UndoRemove("s"))(t).Notice, `back as "s (old)"`)
	Contains(t, Must(b.Drafts.Get(t.Context(), b.Ref("s (old)"), registry.Tool, "echo"))(t), "unsent")
	Contains(t, b.Text("s (old)", "env", ""), Secret)
}

func TestARenameSaysThatItCancelledASignIn(t *testing.T) {
	g := GuardSound(t)
	browsing := make(chan struct{})
	b := Open(t, func(o *core.Options) {
		o.Pool.Login.Browse = func(context.Context, servers.Ref, string) error {
			close(browsing)
			return nil
		}
	}).Add(g.Server)
	ended := make(chan error)
	go func() { ended <- b.Pool.SignIns.Login(t.Context(), b.Ref("s")) }()
	<-browsing

	edited := b.Server("s").Definition
	edited.Name = "renamed"
	notice := Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	Contains(t, notice, "Saving renamed cancelled the sign-in")
	Contains(t, (<-ended).Error(), "cancelled")
	Equal(t, b.SignInState("renamed"), oauth.SignedOut)
}

func TestUndoAfterASuccessorKeepsItsMarksAndGetsNoCallOfAnothers(t *testing.T) {
	unrecorded := Stdio("s", mcptest.Options{})
	unrecorded.NoHistory = true
	b := Open(t, Unlocked(t)).Add(unrecorded)
	held := b.Call("s", "echo", "").ID
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: Stdio("s", mcptest.Options{})}))(t)
	own := b.Call("s", "echo", "").ID
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", "memo", store.Hidden))(t)
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	successors := b.Add(Stdio("s", mcptest.Options{})).Call("s", "echo", "").ID
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: Stdio("t", mcptest.Options{})}))(t)
	Equal(t, Must(b.UndoRemove("s"))(t), roster.Restored{Name: "s"})
	Equal(t, Must(b.Pool.Call(own))(t).Server+Must(b.Pool.Call(successors))(t).Server, "st")
	Equal(t, Must(b.Pool.Call(held))(t).Server, "s")
	b.Call("s", "echo", `{"memo":"red heron"}`)
	b.NowhereStored("heron")
}

func TestTwoUndosAfterARenameShareNothing(t *testing.T) {
	b := Open(t).Add(Stdio("other", mcptest.Options{}))
	var removals []string
	var last int64
	for range 2 {
		last = b.Add(Stdio("s", mcptest.Options{})).Call("s", "echo", "").ID
		removals = append(removals, Must(b.Roster.Remove(t.Context(), "s"))(t).Removal)
	}
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "other", Server: Stdio("s", mcptest.Options{})}))(t)
	Equal(t, Must(b.Roster.Restore("s", removals[1]))(t).Name, "s (old)")
	Equal(t, Must(b.Roster.Restore("s", removals[0]))(t).Name, "s (old 2)")
	Equal(t, Must(b.Pool.Call(last))(t).Server, "s (old)")
}

func TestARenameSetsAsideTheDraftsUnderANameThatWasNeverSaved(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	for _, name := range []string{"s", "recorded"} {
		Check(t, b.Drafts.Save(t.Context(), servers.SavedAs(name), registry.Tool, "echo", `{"of":"`+name+`"}`))
	}
	Contains(t, Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: Stdio("recorded", mcptest.Options{})}))(t), `kept as "recorded (old)"`)
	Equal(t, Must(b.Drafts.Get(t.Context(), servers.SavedAs("recorded (old)"), registry.Tool, "echo"))(t), `{"of":"recorded"}`)
}
