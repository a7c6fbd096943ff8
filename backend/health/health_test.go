package health

import (
	"math/rand/v2"
	"testing"

	"patchbay/backend/flow"
)

func aspectsOf(r Report) []Aspect {
	return []Aspect{r.Problems, r.Hosts, r.Bugs, r.Tests, r.Cost, r.Model}
}

func nextOf(r Report) (invites string) {
	for _, aspect := range aspectsOf(r) {
		invites += when(aspect.IsNext, aspect.Invite)
	}
	return invites
}

func TestTheNextStepFollowsTheWork(t *testing.T) {
	f := Facts{Basis: Live, Tools: 2, Errors: 2, Hosts: Hosts{Checked: 3, Breaking: []string{"Gemini"}}, Fuzz: Fuzz{State: flow.Pending}}
	for _, step := range []struct {
		want string
		do   func()
	}{
		{"Fix 2 errors", func() { f.Errors = 0 }},
		{"Find bugs", func() { f.Fuzz = Fuzz{State: flow.Failed, Bugs: 1, Calls: 9} }},
		{"Fix 1 bug", func() { f.Fuzz = Fuzz{State: flow.Passed, Calls: 9} }},
		{"Write a first test", func() { f.Tests = Tests{Flows: 1, Covered: 1, Total: 2} }},
		{"Run all flows", func() { f.Tests.Passed = 1 }},
		{"See why", func() { f.Hosts.Breaking = nil }},
		{"Try it with a model", func() { f.Tests.Evals = 1 }},
		{"", func() {}},
	} {
		if got := nextOf(Of(f)); got != step.want {
			t.Fatalf("the next step is %q, want %q", got, step.want)
		}
		step.do()
	}
}

func TestNothingIsGoodThatWasNotCheckedInFull(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	bit := func() int { return random.IntN(2) }
	bases := []Basis{Live, LastConnection, Snapshot, Incomplete, Unknown}
	states := []flow.State{flow.Pending, flow.Running, flow.Passed, flow.Failed, flow.Skipped, flow.Cancelled, flow.Outdated}
	for range 20000 {
		f := Facts{
			Basis: bases[random.IntN(len(bases))], Tools: bit(), Errors: bit(), Warnings: bit(), Hosts: Hosts{Checked: bit()},
			Fuzz:  Fuzz{State: states[random.IntN(len(states))], Bugs: bit(), Calls: bit(), Missed: bit(), Gone: bit(), Cut: bit() == 0, Earlier: bit() == 0},
			Tests: Tests{Flows: 2 * bit(), Passed: bit() + bit(), Covered: bit(), Total: bit(), Unreadable: bit(), Earlier: bit() == 0},
		}
		earned := []bool{
			f.Errors+f.Warnings == 0,
			f.Hosts.Checked > 0 && f.Tools > 0,
			f.Fuzz == Fuzz{State: flow.Passed, Calls: 1},
			f.Tests == Tests{Flows: 2, Passed: 2, Covered: 1, Total: 1},
			false, false,
		}
		for at, aspect := range aspectsOf(Of(f)) {
			if (aspect.Tone == Good) != (earned[at] && f.Basis == Live) || aspect.Figure == "" || aspect.Invite == "" {
				t.Fatalf("%+v\ngives %+v", f, aspect)
			}
		}
	}
}

func TestTheFigureOfHostsHasTheNumberInTheStrip(t *testing.T) {
	got := Of(Facts{Basis: Live, Tools: 1, Hosts: Hosts{Checked: 6, Breaking: []string{"a", "b", "c", "d"}, Altering: []string{"e"}}}).Hosts
	if got.Count != 5 || got.Figure != "Problems in 5 hosts" || got.Detail != "4 would reject tools, 1 would alter them" {
		t.Fatalf("%+v", got)
	}
}
