package scaffold

import (
	"context"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// mostTries bounds the tools that are called in search of one that passes.
const mostTries = 4

// writeStarter leaves the first flow that passes: one that calls a read-only tool, or else one that only lists.
func (s *Scaffolder) writeStarter(ctx context.Context, ref servers.Ref, path string) error {
	tools, err := s.pool.List(ctx, ref, registry.Tool)
	if err != nil {
		return err
	}
	var report flowrun.Report
	for _, step := range starterSteps(ref.Name, tools) {
		text, err := flow.Rewrite(flow.Blank, wire.Object("version", "1", "steps", wire.Array([]string{step})))
		if err == nil {
			err = create(path, "# A first test. 'patchbay help flows' says what else a flow can do.\n"+text)
		}
		if err != nil {
			return err
		}
		if report = s.try(ctx, ref, path); report.State == flow.Passed {
			return nil
		}
		if err := os.Remove(path); err != nil || ctx.Err() != nil {
			return err
		}
	}
	problems := report.Problems
	for _, step := range report.Steps {
		problems = append(problems, step.Problems...)
	}
	failure := wire.Failf(wire.StageCall, "no first flow would pass")
	if failure.Refused = true; len(problems) > 0 {
		failure.Evidence = problems[0].Message
	}
	return failure
}

func (s *Scaffolder) try(ctx context.Context, ref servers.Ref, path string) flowrun.Report {
	loaded, err := s.flows.Load(flowrun.Suite{Roots: []string{path}, Overrides: ref.Overrides()})
	if err != nil {
		return flowrun.Refused(path, flow.Problem{Line: 1, Message: err.Error()})
	}
	job := loaded.Jobs[0]
	job.Changed, job.IsUnattended = func(flowrun.Report) {}, true
	return s.flows.RunAll(ctx, slices.Values([]flowrun.Job{job}), func(flowrun.Report) {})[0]
}

// starterSteps returns the JSON of steps to try, the best first.
func starterSteps(server string, tools *registry.List) (steps []string) {
	var withArguments []string
	for _, tool := range tools.Definitions {
		if !tool.ReadOnly || tool.Destructive {
			continue
		}
		expect := `[".result.content | length > 0"]`
		if tool.OutputSchema != "" {
			expect = `[".json != null"]`
		}
		step := func(arguments string) string {
			return wire.Object("server", wire.Quote(server), "tool", flow.Literal(wire.Quote(tool.Name)), "args", arguments, "expect", expect)
		}
		if len(gjson.Get(tool.InputSchema, "required").Array()) == 0 {
			steps = append(steps, step(""))
		} else {
			withArguments = append(withArguments, step(flow.Literal(string(schema.Example([]byte(tool.InputSchema))))))
		}
	}
	steps = append(steps, withArguments...)
	steps = steps[:min(len(steps), mostTries)]
	for _, list := range [][2]string{{"tools/list", "tools"}, {"resources/list", "resources"}, {"prompts/list", "prompts"}} {
		steps = append(steps, wire.Object("server", wire.Quote(server), "method", wire.Quote(list[0]), "expect", wire.Array([]string{wire.Quote(".result." + list[1] + " | length > 0")})))
	}
	return steps
}
