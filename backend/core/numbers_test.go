package core_test

import (
	"strings"
	"testing"

	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

var numericLogin = mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"pin":{"type":"integer","writeOnly":true}}}}`}}

func TestASecretNumberIsMaskedAndSentAgainAsANumber(t *testing.T) {
	b := open(t).add(stdio("s", numericLogin))
	const typed = `{"pin":4815162342,"api_key":90071992547409931,"said":"4815162342","token":7,"order":1234567890}`
	id := b.call("s", "login", typed).ID
	masked := must(b.Pool.Call(id))(t).Arguments
	contains(t, masked, `"pin":"[masked:pin.`, `"token":7,"order":1234567890`)
	equal(t, b.text("s", "login", masked), typed)
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), registry.Tool, "login", `{"pin":27182818284,`))

	b = b.restart()
	b.nowhereStored("4815162342", "90071992547409931", "27182818284")
	for _, frame := range must(b.History.CallFrames(id))(t) {
		check(t, wire.CheckJSON(frame.Body))
	}
	contains(t, failureOf(t, b.call("s", "login", masked), wire.StageSettings), "enter the value again")
}

func TestASecretNumberBecomesAVariableOfAFlow(t *testing.T) {
	b := open(t).add(stdio("s", numericLogin))
	check(t, b.FlowFiles.SetFolder(t.TempDir()))
	path := must(b.FlowEdits.Create("saved", []flowedit.Edit{
		{Op: "addCall", CallID: b.call("s", "login", `{"pin":4815162342}`).ID},
		{Op: "expect", Expression: `.json.pin | type == "number"`},
		{Op: "add", Request: &pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: `{"password":2718}`}},
		{Op: "expect", Expression: `.json.password % 1000 == 718`},
	}))(t)
	if text := b.load(path).Text; strings.Contains(text, "4815162342") || strings.Contains(text, "2718") {
		t.Fatal(text)
	}
	state, problems := b.runFlow(path, nil)
	equal(t, string(state)+problems, "passed")

	path = writeFlow(t, "version: 1\nvars: {code: null}\nsteps:\n  - server: s\n    tool: echo\n    args:\n      a: ${{ $code }}\n")
	state, problems = b.runFlow(path, map[string]string{"code": "31415926535"})
	equal(t, string(state)+problems, "passed")
	b.restart().nowhereStored("4815162342", "31415926535")
}
