package flowedit_test

import (
	"fmt"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
)

func TestAChatBecomesAnEvalThatPassesAndHasNoSecret(t *testing.T) {
	const token, arguments = "ghp_" + "4f9a1c7e20b8d3564f9a1c7e20b8d356Ab3x", `{"shelves":1,"a b":"${{ x }}","password":"1234"}`
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, flow.Blank)
	apply := func(edits ...flowedit.Edit) error {
		_, err := b.FlowEdits.Apply(b.LoadFlow(path), edits)
		return err
	}
	call := flowedit.ModelCall{Tool: "echo", Arguments: arguments}
	chat := flowedit.Eval{Server: "s", Prompt: "Echo ${{ x }} for " + token, Calls: []flowedit.ModelCall{call, {Place: 1, Tool: "place_order", IsApproved: true}}}
	Check(t, apply(
		flowedit.Edit{Op: flowedit.AddEval, Eval: &chat},
		flowedit.Edit{Op: flowedit.Adjust, Key: "trials", Value: "4"}, flowedit.Edit{Op: flowedit.Adjust, Key: "pass", Value: ".25"},
	))
	text := b.LoadFlow(path).Text
	Contains(t, text, `.calls[0].tool == "echo"`, ".calls[0].args.shelves == 1", "- place_order", "pass: 0.25")
	Lacks(t, text, token, "1234")
	const id = "ask_echo"
	Equal(t, b.LoadFlow(path).Flow.Step(id).Settings[flow.AskSetting], b.FlowEdits.AskOf(chat))
	Contains(t, fmt.Sprint(apply(flowedit.Edit{Op: flowedit.ExpectCall, Step: id, Call: &call, Key: "password"})), "is a secret")
	Contains(t, fmt.Sprint(apply(flowedit.Edit{Op: flowedit.Adjust, Step: id, Key: "ask", Value: "Use " + token})), "is a secret")
	Contains(t, fmt.Sprint(apply(flowedit.Edit{Op: flowedit.Adjust, Step: id, Key: "pass", Value: "80"})), "at most 1")

	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Call("echo", arguments), modeltest.Turn{Text: "Done"}))
	Check(t, b.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: "m", API: model.OpenAI, URL: provider.Endpoint.URL, ID: modeltest.ID}}))
	for _, asking := range []flowrun.Asking{{Model: "m", Record: true}, {}} {
		Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, asking))
		b.FlowRuns.Wait()
		report := b.FlowRuns.Reports()[0]
		if report.State != flow.Passed {
			t.Fatalf("%+v\n%s", report, text)
		}
		Equal(t, report.Steps[0].Evals[0].Trials[0].Replayed, asking.Model == "")
	}
	Equal(t, len(provider.Requests()), 2)
	Contains(t, provider.Requests()[0].Messages[0].Text, "Echo ${{ x }} for ")
	Lacks(t, fmt.Sprint(provider.Requests()), token)
}

func TestARowOfAnEvalIsEditedByItself(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, flow.Blank)
	drafts := []flowedit.Draft{{Tool: "a", Prompt: "One"}, {Tool: "b", Prompt: "Two"}}
	id := Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: flowedit.AddDrafts, Eval: &flowedit.Eval{Server: "s", Drafts: drafts}}}))(t)
	Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{
		{Op: flowedit.Adjust, Step: id, Case: "b", Key: "writtenBy"},
		{Op: flowedit.Adjust, Step: id, Case: "b", Key: "firstChoice", Value: "false"},
		{Op: flowedit.ExpectCall, Step: id, Case: "b", Key: "n", Call: &flowedit.ModelCall{Place: 1, Tool: "c", Arguments: `{"n":2}`}},
	}))(t)
	rows := b.LoadFlow(path).Flow.Step(id).Cases
	Equal(t, rows[0].Summary(), `One · writtenBy model · .calls[0].tool == "a"`)
	Equal(t, rows[1].Summary(), `Two · firstChoice false · .calls[0].tool == "b" · .calls[1].tool == "c" · .calls[1].args.n == 2`)
}
