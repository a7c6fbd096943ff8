package mask_test

import (
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func TestASecretNumberIsMaskedAndSentAgainAsANumber(t *testing.T) {
	b := Open(t).Add(Stdio("s", NumericLogin))
	const typed = `{"pin":4815162342,"api_key":90071992547409931,"said":"4815162342","token":7,"order":1234567890}`
	id := b.Call("s", "login", typed).ID
	masked := Must(b.Pool.Call(id))(t).Arguments
	Contains(t, masked, `"pin":"[masked:pin.`, `"token":7,"order":1234567890`)
	Equal(t, b.Text("s", "login", masked), typed)
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, "login", `{"pin":27182818284,`))

	b = b.Restart()
	b.NowhereStored("4815162342", "90071992547409931", "27182818284")
	for _, frame := range Must(b.History.CallFrames(id))(t) {
		Check(t, wire.CheckJSON(frame.Body))
	}
	Contains(t, FailureOf(t, b.Call("s", "login", masked), wire.StageSettings), "enter the value again")
}
