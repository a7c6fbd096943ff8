package flowedit_test

import (
	"os"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestUndoStopsAtAnEditMadeElsewhere(t *testing.T) {
	b, path := Open(t), WriteFlow(t, flow.Blank)
	add := []flowedit.Edit{{Op: "add", Request: &pool.Request{Server: flow.LocalServer, Method: wire.CallTool, Name: "wait", Arguments: `{"ms":0}`}}}
	Equal(t, Must(b.FlowEdits.Apply(b.LoadFlow(path), add))(t), "wait")
	Check(t, b.FlowEdits.Undo(b.LoadFlow(path), -1))
	Equal(t, b.LoadFlow(path).Text, flow.Blank)
	Check(t, b.FlowEdits.Undo(b.LoadFlow(path), 1))
	stale := b.LoadFlow(path)
	Check(t, os.WriteFile(path, []byte(stale.Text+"# mine\n"), 0o600))
	_, err := b.FlowEdits.Apply(stale, add)
	Contains(t, err.Error(), "has changed")
	Equal(t, b.FlowEdits.CanUndo(b.LoadFlow(path), -1), false)
	state, _ := b.RunFlow(path, nil)
	Equal(t, state, flow.Passed)
}
