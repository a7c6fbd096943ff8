package pool_test

import (
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
)

func TestARemovedServerIsEndedAndLetGo(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{})).Add(Stdio("other", mcptest.Options{}))
	removed, other := b.PID("s", "pid"), b.PID("other", "pid")
	Equal(t, b.Pool.PeerCount(), 2)

	Must(b.Roster.Remove(t.Context(), "s"))(t)
	Equal(t, Gone(removed), true)
	Equal(t, b.Pool.PeerCount(), 1)
	Equal(t, b.PID("other", "pid"), other)
}

func TestARenamedServerIsEndedAndLetGoUnderItsOldName(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	old := b.PID("s", "pid")
	Equal(t, b.Pool.PeerCount(), 1)

	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: Stdio("renamed", mcptest.Options{})}))(t)
	Equal(t, Gone(old), true)
	Equal(t, Gone(b.PID("renamed", "pid")), false)
	Equal(t, b.Pool.PeerCount(), 1)
}
