package testrun_test

import (
	"fmt"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
	"patchbay/backend/servers"
	"patchbay/backend/testrun"
	"patchbay/backend/xslices"
)

func TestMain(m *testing.M) { Main(m) }

const twoSteps = "version: 1\nsteps:\n  - {tool: echo, args: {said: '${{ $word }}'}, expect: ['.json.said == \"one\"']}\n  - {tool: pid, if: 'false'}\n"

// The window reads Passed only while that is true of the files and the environment as they are.
func TestAResultHoldsOnlyForWhatWasTested(t *testing.T) {
	b := Open(t)
	root := WriteFiles(t, "", "flows/a.flow.yaml", twoSteps,
		"patchbay.yaml", "version: 1\nservers: {s: "+Entry(WithEnv())+"}\nenvironments: {dev: {vars: {word: one}}, staging: {vars: {word: two}}}\n")
	Check(t, b.Workspace.Open(root, ""))
	result := func() testrun.Result { return Must(b.TestRuns.Result(b.Servers.Project()))(t) }
	states := func() string {
		now := result()
		return fmt.Sprint(now.State, ": ", now.Servers[0].Check.State, " ", now.Servers[0].Snapshot.State, " ", now.Flows[0].State)
	}
	run := func(options testrun.Options) string {
		Check(t, b.TestRuns.Start(t.Context(), b.Servers.Project(), options, nil))
		Eventually(t, "the end of the run", func() bool { return result().State != flow.Running })
		return states()
	}
	Equal(t, states(), "pending: pending pending pending")
	Equal(t, run(testrun.Options{}), "failed: failed skipped failed")
	Contains(t, result().Servers[0].Failure.Message, "not yet agreed")

	Check(t, b.Workspace.Approve(xslices.Map(b.Workspace.Unapproved(), func(asked servers.Consent) string { return asked.Key })))
	Equal(t, run(testrun.Options{Updates: true}), "passed: passed passed passed")
	coverage := result().Coverage
	Equal(t, coverage.Covered, 1) // the skipped step has tested nothing
	Equal(t, len(coverage.Untested), coverage.Total-1)

	Check(t, b.Workspace.SetEnvironment("staging"))
	Equal(t, states(), "outdated: outdated outdated outdated")
	Equal(t, result().Flows[0].Reason, "This ran in the environment dev.")
	Equal(t, run(testrun.Options{}), "failed: passed passed failed")

	Check(t, b.Workspace.SetEnvironment("dev"))
	Equal(t, run(testrun.Options{Names: []string{"ECHO"}}), "outdated: outdated outdated passed")
	Equal(t, run(testrun.Options{}), "passed: passed passed passed")

	WriteFiles(t, root, "snapshots/s.json", `{"tools":[]}`)
	Equal(t, states(), "outdated: passed outdated passed")
	Equal(t, run(testrun.Options{}), "failed: passed failed passed")
}

func TestOnlyAReplayCountsAsATest(t *testing.T) {
	b, provider := Open(t), modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Text: "Hi"}, modeltest.Turn{Text: "Hi"}, modeltest.Turn{Text: "Hi"}))
	Check(t, b.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: "m", API: model.OpenAI, URL: provider.Endpoint.URL, ID: modeltest.ID}}))
	root := WriteFiles(t, "", "flows/a.flow.yaml", "version: 1\nsteps: [{ask: Hello, expect: ['.calls == []']}]\n",
		"patchbay.yaml", "version: 1\nservers: {s: "+Entry(WithEnv())+"}\n")
	Check(t, b.Workspace.Open(root, ""))
	Check(t, b.Workspace.Approve(xslices.Map(b.Workspace.Unapproved(), func(asked servers.Consent) string { return asked.Key })))
	tested := func() flowrun.Report { return Must(b.TestRuns.Result(b.Servers.Project()))(t).Flows[0] }
	run := func(asking flowrun.Asking) string {
		Check(t, b.FlowRuns.Start(t.Context(), []string{tested().Path}, nil, asking))
		b.FlowRuns.Wait()
		return fmt.Sprint("flow ", b.FlowRuns.Reports()[0].State, ", test ", tested().State)
	}
	Equal(t, run(flowrun.Asking{Model: "m"}), "flow passed, test pending")
	Equal(t, run(flowrun.Asking{}), "flow failed, test failed")
	Contains(t, tested().Steps[0].Problems.Error(), "press Record in the flow")
	Equal(t, run(flowrun.Asking{Model: "m"}), "flow passed, test failed")
	Equal(t, run(flowrun.Asking{Model: "m", Record: true}), "flow passed, test outdated")
	Equal(t, run(flowrun.Asking{}), "flow passed, test passed")
}
