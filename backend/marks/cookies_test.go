package marks_test

import (
	"net/http"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func setting(t *testing.T, cookies ...string) config.Server {
	return Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, _ wire.Message) bool {
		w.Header()["Set-Cookie"] = cookies
		return false
	}))
}

func TestOrdinaryCookiesLeaveTheRecordAlone(t *testing.T) {
	const said = `{"said":"eu-west-1 Europe/London 2027-01-04 /?zone=us-east-1 q7Xw2LmZ9vRt4KbN"}`
	server := setting(t, "region=eu-west-1", "tz=Europe/London", "last=2027-01-04", "shard=q7Xw2LmZ9vRt4KbN")
	server.Headers, server.Plain = []config.Pair{{Name: "Cookie", Value: "zone=us-east-1"}}, []string{"shard"}
	b := Open(t).Add(server)
	b.Text("s", "echo", "")
	id := b.Call("s", "echo", said).ID
	Equal(t, TextOf(t, Must(b.Restart().Pool.Call(id))(t)), said)
}

func TestACookieThatWasTakenForASecretCanBeGivenBack(t *testing.T) {
	const value = "q7Xw2LmZ9vRt4KbN"
	const said = `{"said":"on ` + value + `"}`
	b := Open(t, Unlocked(t)).Add(setting(t, "shard="+value))
	b.Text("s", "echo", "")
	id := b.Call("s", "echo", said).ID
	b = b.Restart()
	b.NowhereStored(value)
	name := Must(b.Marks.Hidden(id))(t)[0].Name
	Equal(t, name, "shard")
	Equal(t, Must(b.Marks.SetInCall(t.Context(), id, name, store.Plain))(t), 1)
	next := b.Call("s", "echo", said).ID
	b = b.Restart()
	Equal(t, TextOf(t, Must(b.Pool.Call(id))(t)), said)
	Equal(t, TextOf(t, Must(b.Pool.Call(next))(t)), said)
}
