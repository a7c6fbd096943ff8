package eval_test

import (
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/eval"
)

func TestStoppingEarlyGivesTheVerdictOfAllTrials(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outcomes, percent := rapid.SliceOfN(rapid.Bool(), 1, 100).Draw(t, "outcomes"), rapid.IntRange(1, 100).Draw(t, "percent")
		report, held := eval.Report{Goal: eval.NewGoal(len(outcomes), float64(percent)/100)}, 0
		passes := func(held int) bool { return 100*held >= percent*len(outcomes) }
		for i, outcome := range outcomes {
			if !report.Settled {
				if passes(held) == passes(held+len(outcomes)-i) {
					t.Fatalf("trial %d cannot change the verdict", i+1)
				}
				report.Add(eval.Trial{Held: outcome})
			}
			if outcome {
				held++
			}
		}
		if !report.Settled || report.HasPassed() != passes(held) {
			t.Fatalf("%+v", report)
		}
	})
}

func TestTheIntervalIsWilsons(t *testing.T) {
	for _, want := range []eval.Score{{8, 10, 0.8, 0.4902, 0.9433}, {0, 10, 0, 0, 0.2775}, {1, 1, 1, 0.2065, 1}} {
		if got := eval.NewScore(want.Held, want.Ran); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestOnlyAWholeIDBecomesAPlaceholder(t *testing.T) {
	ids := []eval.ID{{Placeholder: "${{ $n }}", Value: "7"}, {Placeholder: "${{ $order }}", Value: "ord/a-17"}}
	for args, want := range map[string]string{
		`{"id":7,"count":7,"userId":"7","paid":7}`: `{"id":${{ $n }},"count":7,"userId":"${{ $n }}","paid":7}`,
		`{"id":7.5,"a_id":17,"b_id":"7-a"}`:        `{"id":7.5,"a_id":17,"b_id":"7-a"}`,
		`{"a":"see\nord/a-17.","b":"ord/a-170"}`:   `{"a":"see\n${{ $order }}.","b":"ord/a-170"}`,
	} {
		turn := eval.Turn{Calls: []eval.Call{{Args: args}}}.WithPlaceholders(ids)
		if got := turn.Calls[0].Args; got != want || turn.Filled(ids).Calls[0].Args != args {
			t.Errorf("%s became %s", args, got)
		}
	}
}
