package roster_test

import (
	"context"
	"errors"
	"testing"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/reject"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/store"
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
	Must(b.Roster.Restore("new"))(t)
	Equal(t, b.Text("new", "echo", ""), "{}")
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
