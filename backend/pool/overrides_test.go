package pool_test

import (
	"strconv"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/pool"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// inRegion returns the saved server "s" with another region and key.
func inRegion(b *Bench, region, key string) servers.Ref {
	return b.Ref("s").With(config.Server{Env: []config.Pair{{Name: "REGION", Value: region}, {Name: "API_KEY", Value: key}}})
}

// startOn is Bench.Start for a server that its label does not tell from another.
func startOn(b *Bench, ref servers.Ref, tool, arguments string) *pool.Running {
	b.T.Helper()
	request := pool.Request{Server: ref.String(), Method: wire.CallTool, Name: tool, Arguments: arguments}
	return Must(b.Pool.Start(b.T.Context(), ref, request, pool.CallOptions{Source: wire.FromWindow}))(b.T)
}

func textFrom(b *Bench, ref servers.Ref, tool, arguments string) string {
	b.T.Helper()
	return TextOf(b.T, Must(startOn(b, ref, tool, arguments).Wait())(b.T))
}

func TestEachEnvironmentOfAServerHasItsOwnSettingsAndSecrets(t *testing.T) {
	b := Open(t).Add(WithEnv("REGION", "home", "API_KEY", "key-of-home-0123", "SHARED", "by-all"))
	keys := map[string]string{"home": "key-of-home-0123", "east": "key-of-east-4567", "west": "key-of-west-8901"}
	refs := map[string]servers.Ref{"home": b.Ref("s"), "east": inRegion(b, "east", keys["east"]), "west": inRegion(b, "west", keys["west"])}
	for _, ref := range refs {
		Check(t, b.Pool.Connect(t.Context(), ref))
	}

	recorded := map[string]int64{}
	for region, ref := range refs {
		result := Must(startOn(b, ref, "env", "").Wait())(t)
		Contains(t, TextOf(t, result), "REGION="+region, "API_KEY="+keys[region], "SHARED=by-all")
		Equal(t, textFrom(b, ref, "echo", `{"said":"[masked:API_KEY]"}`), `{"said":"`+keys[region]+`"}`)
		recorded[region] = result.ID
	}

	b = b.Restart()
	for region, id := range recorded {
		Contains(t, TextOf(t, Must(b.Pool.Call(id))(t)), "REGION="+region, "API_KEY=[masked:API_KEY]")
		b.NowhereStored(keys[region])
	}
}

func TestDisconnectingOneEnvironmentLeavesTheOther(t *testing.T) {
	b := Open(t).Add(WithEnv())
	east, west := inRegion(b, "east", "key-of-east-4567"), inRegion(b, "west", "key-of-west-8901")
	pid := func(ref servers.Ref) int { return Must(strconv.Atoi(textFrom(b, ref, "pid", "")))(t) }
	eastPID, westPID := pid(east), pid(west)
	eastCall, westCall := startOn(b, east, "hold", ""), startOn(b, west, "hold", "")
	for _, call := range []*pool.Running{eastCall, westCall} {
		Eventually(t, "the server has the call", func() bool { return Must(b.Pool.Call(call.ID))(t).Progress != nil })
	}

	b.Pool.Disconnect(east)
	Equal(t, Gone(eastPID), true)
	Equal(t, Must(eastCall.Wait())(t).Outcome, wire.Cancelled)
	Equal(t, Must(b.Pool.Call(westCall.ID))(t).Outcome, wire.Running)
	Check(t, b.Pool.Cancel(westCall.ID))
	Equal(t, pid(inRegion(b, "west", "key-of-west-8901")), westPID) // equal overrides share a connection
}
