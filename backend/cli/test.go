package cli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/servers"
	"patchbay/backend/testrun"
)

func newTestCommand(a *app) *cobra.Command {
	o := runOptions{via: connection{reportsFaults: true}}
	var updates bool
	cmd := &cobra.Command{
		Use:   "test [NAME]...",
		Short: "Test the project here: check, snapshots, flows and coverage",
		Long: `Check each of the project's servers, compare it with its snapshot, run the flows,
and say which tools no flow has called. It starts the project's servers without
asking, as 'make test' would, and none of your saved ones.

NAME keeps the tests that have it in their name: "check SERVER", "snapshot SERVER",
or a flow's path, the id of one of its steps, or a tool that it calls.`,
		Example: `  patchbay test
  patchbay test -e staging --junit reports/patchbay.xml
  patchbay test --update
  patchbay test create_issue --watch`,
		RunE: func(cmd *cobra.Command, args []string) error {
			t := &projectTests{flowRunner: &flowRunner{app: a, options: &o, suite: flowrun.Suite{Roots: []string{project.FileName}}}, names: args, updates: updates}
			return t.start(cmd, t)
		},
	}
	cmd.Flags().BoolVarP(&updates, "update", "u", false, "write the snapshots that differ or are missing, which accepts their changes")
	o.register(cmd)
	o.via.registerRecording(cmd)
	return cmd
}

// projectTests is the suite of `test`.
type projectTests struct {
	*flowRunner
	names   []string
	updates bool

	plan      testrun.Plan
	hasLoaded bool
}

// Load reads the project and its tests, and returns their servers.
func (t *projectTests) Load() (_ []servers.Ref, err error) {
	if t.hasLoaded { // with --watch, the file may have changed
		if err := t.useProject(t.core); err != nil {
			return nil, err
		}
	}
	t.hasLoaded = true
	p, err := ownProject(t.core)
	if err != nil {
		return nil, err
	}
	t.plan, err = t.core.Tests.Load(p, testrun.Options{Names: t.names, Updates: t.updates, Variables: t.suite.Variables, Overrides: t.suite.Overrides, Asking: t.suite.Asking})
	if err == nil {
		err = t.plan.CheckSnapshots()
	}
	t.loaded = t.plan.Loaded
	return t.plan.AllServers(), err
}

// Roots returns the files that decide the tests, besides the servers' own.
func (t *projectTests) Roots() []string {
	p := t.core.Servers.Project()
	if p == nil {
		return t.suite.Roots
	}
	roots := append(p.Files(), p.Flows.Path)
	for _, ref := range p.Refs() {
		if !t.updates { // or each run would cause the next
			roots = append(roots, ref.Snapshot())
		}
	}
	return roots
}

func (t *projectTests) run(ctx context.Context) ([]flowrun.Report, error) {
	p := t.plan.Project
	for _, note := range p.Notes {
		t.notices.warn(flow.Problems{note}.In(platform.Nearby(p.Path)))
	}
	if err := t.refuseBroken(func(broken []flowrun.Report) error { return t.printResult(ctx, t.plan.Refused(broken)) }); err != nil {
		return nil, err
	}
	t.sayEachShared(t.core, t.plan.AllServers())
	if len(t.plan.Jobs) == 0 && len(t.names) == 0 {
		t.notices.warn("no flow was found in " + platform.Nearby(p.Flows.Path) + ", so no tool is called")
	}
	printer := testPrinter{t.printer(), p}
	printer.environment()
	result := t.core.Tests.Run(ctx, t.plan, printer.server, func() []flowrun.Report { return t.runJobs(ctx, printer.runPrinter) })
	if ctx.Err() == nil {
		printer.summary(result, len(t.names) > 0)
	}
	reports := slices.Concat([]flowrun.Report{printer.asReport(result.Servers)}, result.Flows)
	if err := errors.Join(t.report(reports), t.printResult(ctx, result)); err != nil {
		return result.Flows, err
	}
	if ctx.Err() == nil && result.State == flow.Skipped {
		t.notices.printf(red, "patchbay: every step was skipped, so nothing was tested")
		return result.Flows, errRefused
	}
	return result.Flows, gravest(reports)
}

func (t *projectTests) printResult(ctx context.Context, result testrun.Result) error {
	if !t.options.as.wanted() {
		return nil
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return t.options.as.print(ctx, t.out, string(encoded))
}
