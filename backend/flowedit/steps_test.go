package flowedit_test

import (
	"fmt"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestARequestIsScriptedOnlyIfItWasRunAsItStands(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		arguments := wire.Set(Form, "api_key", `"typed-secret"`)
		call := b.Start("s", "ask", arguments)
		Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Decline}))
		Must(call.Wait())(t)
		for arguments, scripted := range map[string]bool{strings.Replace(arguments, "{", "{\n ", 1): true, wire.Set(arguments, "more", "1"): false} {
			path, request := WriteFlow(t, flow.Blank), pool.Request{Server: "s", Method: wire.CallTool, Name: "ask", Arguments: arguments}
			Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: "add", Request: &request, CallID: call.ID}}))(t)
			Equal(t, strings.Contains(b.LoadFlow(path).Text, "decline: true"), scripted)
		}
	})
}

func TestACallIsNotSavedWithoutItsArguments(t *testing.T) {
	b, lost := KilledInQueue(t)
	save := flowedit.Edit{Op: flowedit.AddCall, CallID: lost}
	_, err := b.FlowEdits.Apply(b.LoadFlow(WriteFlow(t, flow.Blank)), []flowedit.Edit{save})
	Contains(t, fmt.Sprint(err), "arguments are not known")
}

func TestAKeyThatIsUsedTwiceIsRefusedByName(t *testing.T) {
	b := Open(t)
	file := b.LoadFlow(WriteFlow(t, "version: 1\nsteps:\n  - {id: a, server: demo, tool: echo_arguments}\n"))
	_, err := b.FlowEdits.Apply(file, []flowedit.Edit{{Op: flowedit.Set, Step: "a", Key: "args", Value: `{"labels":{"env":"prod","env":"dev"}}`}})
	Contains(t, fmt.Sprint(err), `"env" is used twice`)
}
