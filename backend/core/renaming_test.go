package core_test

import (
	"context"
	"testing"

	"patchbay/backend/core"
)

func TestARenameSaysThatItCancelledASignIn(t *testing.T) {
	g := guardSound(t)
	browsing := make(chan struct{})
	b := open(t, func(o *core.Options) {
		o.Login.Browse = func(context.Context, string, string) error {
			close(browsing)
			return nil
		}
	}).add(g.server)
	ended := make(chan error)
	go func() { ended <- b.Login(t.Context(), "s") }()
	<-browsing

	edited := b.server("s").Definition
	edited.Name = "renamed"
	notice := must(b.SaveServer(t.Context(), core.Edit{PreviousName: "s", Server: edited}))(t)
	contains(t, notice, "Saving renamed cancelled the sign-in")
	contains(t, (<-ended).Error(), "cancelled")
	equal(t, b.state("renamed"), core.SignedOut)
}
