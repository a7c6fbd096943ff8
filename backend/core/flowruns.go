package core

import (
	"context"
	"maps"
	"slices"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/flow"
)

// FlowReport is how a run went, or stands. Its text is masked.
type FlowReport struct {
	Path     string            `json:"path"`
	State    flow.State        `json:"state" ts_type:"'pending' | 'running' | 'passed' | 'failed' | 'skipped' | 'outdated' | 'cancelled'"`
	Ms       float64           `json:"ms"`
	Problems flow.Problems     `json:"problems" ts_type:"flow.Problem[]"` // those that kept it from starting
	Steps    []flow.StepReport `json:"steps"`
}

// Unrunnable returns why a flow cannot be run with these variables, if it cannot.
func (c *Core) Unrunnable(file *FlowFile, variables map[string]string) flow.Problems {
	problems := slices.Clone(file.Problems)
	if file.Flow == nil {
		return problems
	}
	if len(file.Flow.Steps) == 0 {
		problems = append(problems, flow.Problem{Line: 1, Message: "the flow has no steps"})
	}
	for _, variable := range c.MissingVars(file) {
		if variables[variable.Name] == "" {
			problems = append(problems, flow.Problem{Line: variable.Line, Message: "$" + variable.Name + " has no value in the file: give it one for the run (--var)"})
		}
	}
	return problems
}

// MissingVars returns the variables that a run must be given.
func (c *Core) MissingVars(file *FlowFile) []flow.Var {
	remembered := c.usableSecrets(file)
	return slices.DeleteFunc(slices.Clone(file.Flow.Vars), func(v flow.Var) bool {
		return v.Value != "null" || remembered[v.Name] != "" || !file.Flow.Uses(v.Name)
	})
}

// OverlayFlow lays settings over those of every server of a flow, for this process.
func (c *Core) OverlayFlow(file *FlowFile, extra config.Server) {
	for _, name := range file.Peers {
		p := c.peer(name)
		p.mu.Lock()
		p.extra = extra
		p.mu.Unlock()
	}
}

// RunFlow runs a flow to its end. variables holds JSON by name. changed gets the
// report after each change.
func (c *Core) RunFlow(ctx context.Context, file *FlowFile, variables map[string]string, changed func(FlowReport)) FlowReport {
	report := FlowReport{Path: file.Path, State: flow.Failed, Problems: append(flow.Problems{}, c.Unrunnable(file, variables)...), Steps: []flow.StepReport{}}
	if len(report.Problems) > 0 {
		return report
	}
	given := c.usableSecrets(file)
	maps.Copy(given, variables)
	secrets := c.newRunSecrets(file, given)
	for _, step := range file.Flow.Steps {
		report.Steps = append(report.Steps, flow.StepReport{ID: step.ID, Line: step.Line, State: flow.Pending, CallIDs: []int64{}, Problems: flow.Problems{}})
	}
	began := time.Now()
	report.State = flow.Running
	flow.Run(ctx, file.Flow, flowCaller{c, file, secrets}, given, func(index int, step flow.StepReport) {
		step.Problems = slices.Clone(step.Problems)
		for i := range step.Problems {
			step.Problems[i].Message = secrets.mask(step.Problems[i].Message)
		}
		step.Failure = step.Failure.Masked(secrets.mask)
		report.Steps = slices.Clone(report.Steps)
		report.Steps[index] = step
		changed(report)
	})
	report.Ms = float64(time.Since(began).Microseconds()) / 1000
	switch {
	case ctx.Err() != nil || report.hasStep(flow.Failed):
		report.State = flow.Failed
	case report.hasStep(flow.Passed):
		report.State = flow.Passed
	default:
		report.State = flow.Skipped
	}
	return report
}

func (r FlowReport) hasStep(state flow.State) bool {
	return slices.ContainsFunc(r.Steps, func(step flow.StepReport) bool { return step.State == state })
}
