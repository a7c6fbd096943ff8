package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

type runOptions struct {
	via    connection
	as     format
	vars   []string
	junit  string
	watch  config.Watch
	asking flowrun.Asking
}

func newRunCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run PATH...",
		Short: "Run flow files, or the folders that hold them",
		Long: `Run flow files, and every *` + flow.Suffix + ` at or below a folder.

Every file is checked before the first call. A failure is printed as FILE:LINE.
A flow's own servers are started without asking, so run only files that you trust.

An eval (a step with "ask") replays a model's recorded turns, and calls the tools
for real. With --model it asks that model, and --record keeps its turns.

With --watch, the flows run again whenever they or their servers change, and
each run prints how the definitions and results differ from the last.`,
		Example: `  patchbay run flows
  patchbay run flows/order.flow.yaml --var category=black
  patchbay run flows --config .mcp.json --junit report.xml
  patchbay run flows --model local --record
  patchbay run flows --watch --build "npm run build"`,
		Args: operands(-1, "PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			r := &flowRunner{app: a, options: &o, suite: flowrun.Suite{Roots: args}}
			if _, err := flowrun.Find(args); err != nil {
				return errors.Join(err, r.report(notRun(args, err)))
			}
			return r.start(cmd, r)
		},
	}
	o.register(cmd)
	o.via.registerShared(cmd)
	return cmd
}

// register adds the flags that run and test share.
func (o *runOptions) register(cmd *cobra.Command) {
	cmd.Flags().Var((*listFlag)(&o.vars), "var", "set a variable, as `NAME=TEXT` or NAME:=JSON; repeatable")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write a JUnit report to this `FILE`")
	cmd.Flags().BoolVar(&o.watch.On, "watch", false, "run again after each change to a flow or its servers, until interrupted")
	cmd.Flags().StringVar(&o.watch.Build, "build", "", "with --watch, run this shell `COMMAND` before each run")
	cmd.Flags().Var((*listFlag)(&o.watch.Paths), "watch-path", "with --watch, watch this file, folder or `GLOB` in place of the servers' projects; repeatable")
	cmd.Flags().StringVar(&o.asking.Model, "model", "", "ask the model of this `NAME` in evals, in place of replaying their recorded turns")
	_ = cmd.RegisterFlagCompletionFunc("model", completeModels) // the flag exists
	cmd.Flags().BoolVar(&o.asking.Record, "record", false, "with --model, keep its turns beside each flow, and ask only for those that are missing or stale")
	cmd.Flags().BoolVar(&o.asking.RecordAll, "record-all", false, "as --record, but ask for every case again")
	o.via.registerLimits(cmd)
	o.as.register(cmd)
}

// tests is what a command runs once, or after each change: some flows, or a whole project.
type tests interface {
	// Load reads them afresh, and returns their servers.
	Load() ([]servers.Ref, error)
	// Roots returns the files and the folders of flows that they are read from.
	Roots() []string
	run(context.Context) ([]flowrun.Report, error)
}

// notRun is the report of a run that cannot begin, lest an earlier run's report stand for it.
func notRun(roots []string, err error) []flowrun.Report {
	return []flowrun.Report{flowrun.Refused(strings.Join(roots, " "), flow.Problem{Line: 1, Message: err.Error()})}
}

// flowRunner is what stays the same from one run to the next.
type flowRunner struct {
	*app
	core    *core.Core
	suite   flowrun.Suite
	options *runOptions

	loaded      flowrun.Loaded // for the next run
	hasReported bool
}

func (r *flowRunner) start(cmd *cobra.Command, t tests) error {
	err := r.runOrWatch(cmd, t)
	if err != nil && !r.hasReported {
		return errors.Join(err, r.report(notRun(r.suite.Roots, err)))
	}
	return err
}

func (r *flowRunner) runOrWatch(cmd *cobra.Command, t tests) error {
	o := r.options
	assignments, err := parseAssignments(o.vars)
	if err != nil {
		return fmt.Errorf("--var: %w", err)
	}
	r.suite.Variables = xslices.Map(assignments, func(given assignment) flowrun.Variable {
		return flowrun.Variable{Name: given.key, Value: given.value, IsJSON: given.isJSON}
	})
	if !o.watch.On && (o.watch.Build != "" || o.watch.Paths != nil) {
		return usageError(cmd, errors.New("--build and --watch-path need --watch"))
	}
	return r.withServers(cmd.Context(), &o.via, func(c *core.Core, settings config.Server) error {
		r.core, r.suite.Overrides, r.suite.Asking = c, settings, o.asking
		if err := c.Flows.CheckAsking(cmd.Context(), o.asking); err != nil {
			return err
		}
		if o.watch.On {
			return r.watch(cmd.Context(), t)
		}
		_, err := t.Load()
		if err == nil {
			_, err = t.run(cmd.Context())
		}
		return err
	})
}

// Load reads the suite, says what is wrong with it, and returns its servers.
func (r *flowRunner) Load() (_ []servers.Ref, err error) {
	if r.options.watch.On {
		if err := r.useProject(r.core); err != nil {
			return nil, err
		}
	}
	if path := r.options.via.config; path != "" && r.options.watch.On {
		if _, err := r.core.Servers.UseConfig(path); err != nil {
			return nil, err
		}
	}
	r.loaded, err = r.core.Flows.Load(r.suite)
	return r.loaded.Servers(), err
}

// Roots adds the files that define the suite's servers to its own.
func (r *flowRunner) Roots() []string {
	roots := slices.Clone(r.suite.Roots)
	if path := r.options.via.config; path != "" {
		roots = append(roots, path)
	}
	if p := r.core.Servers.Project(); p != nil {
		roots = append(roots, p.Files()...)
	}
	return roots
}

// report writes the JUnit file, if one was asked for.
func (r *flowRunner) report(reports []flowrun.Report) error {
	r.hasReported = true
	return writeJUnit(r.options.junit, reports)
}

// refuseBroken fails, with a report, unless every file can be run.
func (r *flowRunner) refuseBroken(printJSON func(broken []flowrun.Report) error) error {
	broken := r.loaded.Broken
	for _, report := range broken {
		r.notices.block(red, located(report.Path, report.Problems))
	}
	for _, name := range r.loaded.Unused {
		r.notices.warn("no flow uses $" + name)
	}
	// Written first as well, so that a bad path costs no call and no earlier report outlives this run.
	if err := r.report(broken); err != nil {
		return err
	}
	if len(broken) > 0 {
		return errors.Join(reported{reject.ErrInvalid}, printJSON(broken))
	}
	return nil
}

func (r *flowRunner) printer() *runPrinter {
	return &runPrinter{out: r.out, notices: r.notices, silent: r.options.as.wanted()}
}

func (r *flowRunner) runJobs(ctx context.Context, progress *runPrinter) []flowrun.Report {
	jobs := func(yield func(flowrun.Job) bool) {
		for _, job := range r.loaded.Jobs {
			if ctx.Err() == nil {
				job.Changed = progress.begin(job.File)
			}
			job.LeavesServers = r.options.watch.On // which still reads their definitions
			if !yield(job) {
				return
			}
		}
	}
	return r.core.Flows.RunAll(ctx, jobs, func(report flowrun.Report) {
		if len(report.Problems) > 0 {
			r.notices.block(red, located(report.Path, report.Problems))
		}
	})
}

func (r *flowRunner) run(ctx context.Context) ([]flowrun.Report, error) {
	if err := r.refuseBroken(func(broken []flowrun.Report) error { return r.out.printReports(ctx, r.options.as, broken) }); err != nil {
		return nil, err
	}
	r.sayEachShared(r.core, r.loaded.Servers())
	progress := r.printer()
	reports := r.runJobs(ctx, progress)
	progress.summary(reports)
	if err := errors.Join(r.report(reports), r.out.printReports(ctx, r.options.as, reports)); err != nil {
		return reports, err
	}
	if ctx.Err() == nil && flowrun.AllSkipped(reports) {
		r.notices.printf(red, "patchbay: every step was skipped, so nothing was tested")
		return reports, errRefused
	}
	return reports, gravest(reports)
}

// gravest returns the failure with the highest exit code, or nil.
func gravest(reports []flowrun.Report) (worst error) {
	for _, report := range reports {
		if err := (reported{reject.ErrInvalid}); len(report.Problems) > 0 && exitCode(err) > exitCode(worst) {
			worst = err
		}
		for _, step := range report.Tests() {
			err := errRefused
			if step.Failure != nil {
				err = reported{step.Failure}
			}
			if step.State == flow.Failed && exitCode(err) > exitCode(worst) {
				worst = err
			}
		}
	}
	return worst
}
