package flowedit

import (
	"cmp"
	"errors"
	"fmt"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
)

// Runs is what this package asks of the window's runs.
type Runs interface {
	Judged(file *flowfile.File, id, caseID string, callID int64) (calls []int64, same bool)
}

// checkPicked refuses a value from a call's result that says nothing of its step as that is now, or
// that would fail it. test is what every result that the step judges must meet.
func (e editor) checkPicked(id string, edit Edit, test string) error {
	step := e.file.Flow.Step(id)
	if step == nil || step.IsEval() || edit.CallID == 0 {
		return nil
	}
	judged, same := e.desk.runs.Judged(e.file, id, edit.Case, edit.CallID)
	if !same {
		return errors.New("this result is of a call that the step no longer makes: run the flow, and pick the value from the new result")
	}
	if err := e.checkOutcome(step, edit); err != nil {
		return err
	}
	for at, callID := range judged {
		if callID == edit.CallID {
			continue
		}
		other, err := e.desk.pool.Call(callID)
		switch {
		case err != nil:
			return err
		case other.Reply == nil || flow.Response{Outcome: other.Outcome, Reply: other.Reply}.Meets(test):
		case step.Each != nil:
			return fmt.Errorf("the step checks every item alike, and %s is not true of call %d: type an expression that uses $item, or give the step cases", test, at+1)
		default:
			return fmt.Errorf("the step checks only its last try, and %s is not true of that: pick the value from the last call", test)
		}
	}
	return nil
}

// checkOutcome refuses a value from a call that its step would fail before looking at the value.
func (e editor) checkOutcome(step *flow.Step, edit Edit) error {
	expected, subject := step.Outcome, "step"
	if row := step.Case(edit.Case); row != nil {
		expected, subject = cmp.Or(row.Outcome, expected), "case"
	}
	call, err := e.desk.pool.Call(edit.CallID)
	if err == nil && call.Outcome != expected && expected != flow.AnyOutcome {
		return fmt.Errorf("this call's outcome is %s, and the %s expects %s: set the %[2]s's outcome first", call.Outcome, subject, expected)
	}
	return err
}
