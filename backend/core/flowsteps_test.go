package core_test

import (
	"strings"
	"testing"

	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestARequestIsScriptedOnlyIfItWasRunAsItStands(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		arguments := wire.Set(form, "api_key", `"typed-secret"`)
		call := b.start("s", "ask", arguments)
		check(t, b.Pool.Questions.Answer(b.question().ID, pool.Answer{Action: pool.Decline}))
		must(call.Wait())(t)
		for arguments, scripted := range map[string]bool{strings.Replace(arguments, "{", "{\n ", 1): true, wire.Set(arguments, "more", "1"): false} {
			path, request := writeFlow(t, flow.Blank), pool.Request{Server: "s", Method: wire.CallTool, Name: "ask", Arguments: arguments}
			must(b.FlowEdits.Apply(b.load(path), []flowedit.Edit{{Op: "add", Request: &request, CallID: call.ID}}))(t)
			equal(t, strings.Contains(b.load(path).Text, "decline: true"), scripted)
		}
	})
}
