package flowrun_test

import (
	"os"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
)

func withModel(t *testing.T, options mcptest.Options, turns ...modeltest.Turn) (*Bench, *modeltest.Provider) {
	b, provider := Open(t).Add(Stdio("s", options)), modeltest.StartLocal(t, modeltest.Turns(turns...))
	Check(t, b.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: "m", API: model.OpenAI, URL: provider.Endpoint.URL, ID: modeltest.ID}}))
	return b, provider
}

func TestACancelledRecordingKeepsWhatIsNewAndWhatItDidNotReach(t *testing.T) {
	old := modeltest.Turn{Text: "Old"}
	b, provider := withModel(t, mcptest.Options{}, old, old, old, modeltest.Turn{Text: "New"}, modeltest.Turn{Text: "Half", Hold: make(chan struct{})})
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, expect: ['true'], cases: [{ask: a}, {ask: b}, {ask: c}]}\n")
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", RecordAll: true}))
	Eventually(t, "the second case is asked again", func() bool { return len(provider.Requests()) == 5 })
	b.FlowRuns.Cancel()
	Equal(t, b.FlowRuns.Reports()[0].State, flow.Cancelled)

	var said []string
	for _, entry := range Must(flowfile.ReadTurns(flowfile.TurnsPath(path)))(t).Cases {
		said = append(said, entry.Trials[0].Turns[0].Text)
	}
	Equal(t, strings.Join(said, " "), "New Old Old")
}

func TestABrokenResultFailsAnEvalWhoseTrialsHold(t *testing.T) {
	const tool = `{"name":"typed","inputSchema":{"type":"object"},"outputSchema":{"type":"object","required":["n"]},"annotations":{"readOnlyHint":true}}`
	options := mcptest.Options{Tools: []string{tool}, Replies: map[string][]string{"tools/call": {`"result":{"content":[],"structuredContent":{}}`}}}
	b, _ := withModel(t, options, modeltest.Call("typed", "{}"), modeltest.Turn{Text: "Done"})
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, ask: a, trials: 5, pass: 0.4, expect: ['true']}\n")
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	step := b.FlowRuns.Reports()[0].Steps[0]
	Contains(t, step.Problems.Error(), "breaks its outputSchema")
	Equal(t, len(step.CallIDs), 1)

	_, replayed := b.RunFlow(path, nil)
	Contains(t, replayed, "breaks its outputSchema")
	Check(t, os.WriteFile(path, []byte("version: 1\nsteps:\n- {server: s, tool: typed}\n"), 0o600))
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	_, err := os.Stat(flowfile.TurnsPath(path))
	Equal(t, os.IsNotExist(err), true)
}
