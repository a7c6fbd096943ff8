package marks_test

import (
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestAPlainNameFreesNoSecretThatOnlyHasItsForm(t *testing.T) {
	const token = "ghp_u7hNlSnwtsRb0l5WhKS3hGFq"
	for name, each := range map[string]struct{ text, secret string }{
		"token":         {token + " https://x-access-token:" + token + "@h.test/a", token},
		"password":      {"postgres://ann:Lantern508x@db/shop", "Lantern508x"},
		"recovery_code": {"backup codes: b484e-811cf", "b484e-811cf"},
	} {
		b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
		arguments := wire.Object(name, `"wstETH"`, "note", wire.Quote(each.text))
		past := b.Call("s", "echo", arguments).ID
		Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", name, store.Plain))(t)
		b.Call("s", "echo", arguments)
		b.Call("s", "echo", wire.Object("alone", wire.Quote(each.secret)))
		b.NowhereStored(each.secret)
		Contains(t, Must(b.Pool.Call(past))(t).Arguments, "wstETH", "[masked:"+name+".")

		hidden := Must(b.Marks.Hidden(past))(t)
		Equal(t, len(hidden), 1)
		Must(b.Marks.SetInCall(t.Context(), past, hidden[0].Name, store.Plain))(t)
		Equal(t, Must(b.Pool.Call(past))(t).Arguments, arguments)
		Must(b.Marks.SetInCall(t.Context(), past, hidden[0].Name, store.Auto))(t)
		Lacks(t, Must(b.Pool.Call(past))(t).Arguments, each.secret)
	}
}

func TestATokenThatWasStoredUnderItsLabelGetsItsOwnName(t *testing.T) {
	const token = "ghp_u7hNlSnwtsRb0l5WhKS3hGFq"
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	id := b.Call("s", "echo", wire.Object("note", wire.Quote(token))).ID
	b = b.Restart()
	kept := Must(store.Open(b.Home))(t)
	defer kept.Close()
	secrets := Must(kept.Secrets.OfCall(id))(t)
	secrets[0].Name = "token"
	Check(t, kept.Calls.Replace(Must(kept.Calls.Get(id))(t), Must(kept.Frames.OfCall(id))(t), secrets))
	Must(b.Marks.SetInCall(t.Context(), id, "token", store.Plain))(t)
	b.NowhereStored(token)
	Equal(t, Must(b.Marks.Hidden(id))(t)[0].Name, "token (by form)")
}

func TestAPlainNameRaisesNoWarning(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	warnings := func() int {
		return len(b.Inspect.ResultWarnings(b.Ref("s"), b.Call("s", "echo", `{"token":"wstETH"}`)))
	}
	Equal(t, warnings(), 1)
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", "token", store.Plain))(t)
	Equal(t, warnings(), 0)
}

func TestAGuessFromProseIsHuntedOnlyIfItIsNoID(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"a":"The password for ann is Sprint42","b":"The password for bob is Pear#one7"}`)
	b.NowhereStored("Sprint42")
	later := b.Call("s", "echo", `{"a":"Sprint42","b":"Pear#one7"}`).ID
	Contains(t, Must(b.Pool.Call(later))(t).Arguments, "Sprint42")
	b.NowhereStored("Pear#one7")
}
