package core_test

import (
	"context"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/oauth"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
)

func TestARenameSaysThatItCancelledASignIn(t *testing.T) {
	g := guardSound(t)
	browsing := make(chan struct{})
	b := open(t, func(o *core.Options) {
		o.Pool.Login.Browse = func(context.Context, servers.Ref, string) error {
			close(browsing)
			return nil
		}
	}).add(g.server)
	ended := make(chan error)
	go func() { ended <- b.Pool.SignIns.Login(t.Context(), b.ref("s")) }()
	<-browsing

	edited := b.server("s").Definition
	edited.Name = "renamed"
	notice := must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	contains(t, notice, "Saving renamed cancelled the sign-in")
	contains(t, (<-ended).Error(), "cancelled")
	equal(t, b.state("renamed"), oauth.SignedOut)
}
