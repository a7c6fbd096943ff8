package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/wire"
)

type runOptions struct {
	via   connection
	as    format
	vars  []string
	junit string
	watch config.Watch
}

func newRunCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run PATH...",
		Short: "Run flow files, or the folders that hold them",
		Long: `Run flow files, and every *` + flow.Suffix + ` at or below a folder.

Every file is checked before the first call. A failure is printed as FILE:LINE.
A flow's own servers are started without asking, so run only files that you trust.

With --watch, the flows run again whenever they or their servers change, and
each run prints how the definitions and results differ from the last.`,
		Example: `  patchbay run flows
  patchbay run flows/order.flow.yaml --var category=black
  patchbay run flows --config .mcp.json --junit report.xml
  patchbay run flows --watch --build "npm run build"`,
		Args: operands(-1, "PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			r := &flowRunner{app: a, options: &o}
			err := r.start(cmd, args)
			if err != nil && !r.hasReported {
				return errors.Join(err, r.report(notRun(args, err)))
			}
			return err
		},
	}
	cmd.Flags().Var((*listFlag)(&o.vars), "var", "set a variable, as `NAME=TEXT` or NAME:=JSON; repeatable")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write a JUnit report to this `FILE`")
	cmd.Flags().BoolVar(&o.watch.On, "watch", false, "run again after each change to a flow or its servers, until interrupted")
	cmd.Flags().StringVar(&o.watch.Build, "build", "", "with --watch, run this shell `COMMAND` before each run")
	cmd.Flags().Var((*listFlag)(&o.watch.Paths), "watch-path", "with --watch, watch this file, folder or `GLOB` in place of the servers' projects; repeatable")
	o.via.registerLimits(cmd)
	o.via.registerShared(cmd)
	o.as.register(cmd)
	return cmd
}

// findFlows returns each file once. A folder with no flow is an error, or a moved test would pass unseen.
func findFlows(roots []string) (paths []string, err error) {
	seen := map[string]bool{}
	for _, root := range roots {
		found, err := flow.Find(root, nil)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no flow was found: %s has no *%s file", root, flow.Suffix)
		}
		for _, path := range found {
			// A linked file is a flow of its own, since its servers start in the link's folder.
			if place := filepath.Join(flow.RealPath(filepath.Dir(path)), filepath.Base(path)); !seen[place] {
				seen[place], paths = true, append(paths, path)
			}
		}
	}
	return paths, nil
}

// notRun is the report of a run that cannot begin, lest an earlier run's report stand for it.
func notRun(roots []string, err error) []core.FlowReport {
	return []core.FlowReport{{Path: strings.Join(roots, " "), State: flow.Failed, Problems: flow.Problems{{Line: 1, Message: err.Error()}}}}
}

// flowRunner is what stays the same from one run to the next.
type flowRunner struct {
	*app
	core      *core.Core
	variables []assignment
	settings  config.Server
	options   *runOptions

	hasReported bool
}

func (r *flowRunner) start(cmd *cobra.Command, roots []string) (err error) {
	o := r.options
	if r.variables, err = parseAssignments(o.vars); err != nil {
		return fmt.Errorf("--var: %w", err)
	}
	paths, err := findFlows(roots)
	if err != nil {
		return err
	}
	if !o.watch.On && (o.watch.Build != "" || o.watch.Paths != nil) {
		return usageError(cmd, errors.New("--build and --watch-path need --watch"))
	}
	return r.withServers(cmd.Context(), &o.via, func(c *core.Core, settings config.Server) error {
		r.core, r.settings = c, settings
		if o.watch.On {
			return r.watch(cmd.Context(), roots)
		}
		files, broken, err := r.load(paths)
		if err == nil {
			_, err = r.run(cmd.Context(), files, broken)
		}
		return err
	})
}

// report writes the JUnit file, if one was asked for.
func (r *flowRunner) report(reports []core.FlowReport) error {
	r.hasReported = true
	return writeJUnit(r.options.junit, reports)
}

func (r *flowRunner) run(ctx context.Context, files []*core.FlowFile, broken []core.FlowReport) (reports []core.FlowReport, err error) {
	o := r.options
	// Written first as well, so that a bad path costs no call and no earlier report outlives this run.
	if err := r.report(broken); err != nil {
		return nil, err
	}
	if len(broken) > 0 {
		return nil, errors.Join(reported{core.ErrInvalid}, r.printReports(ctx, o.as, broken))
	}
	progress := &runPrinter{out: r.out, notices: r.notices, silent: o.as.wanted()}
	for _, file := range files {
		if ctx.Err() != nil {
			reports = append(reports, unstarted(file))
			continue
		}
		reports = append(reports, r.core.RunFlow(ctx, file, variablesFor(file, r.variables), progress.begin(file)))
		for _, server := range file.Own {
			if !o.watch.On { // which still reads their definitions
				r.core.Disconnect(server.Name)
			}
		}
	}
	progress.summary(reports)
	if err := errors.Join(r.report(reports), r.printReports(ctx, o.as, reports)); err != nil {
		return reports, err
	}
	if ctx.Err() == nil && !slices.ContainsFunc(reports, func(report core.FlowReport) bool { return report.State != flow.Skipped }) {
		r.notices.printf(red, "patchbay: every step was skipped, so nothing was tested")
		return reports, errRefused
	}
	return reports, gravest(reports)
}

// unstarted is the report of a flow that Ctrl-C came before.
func unstarted(file *core.FlowFile) core.FlowReport {
	steps := each(file.Flow.Steps, func(step *flow.Step) flow.StepReport {
		return flow.StepReport{ID: step.ID, Line: step.Line, State: flow.Skipped, CallIDs: []int64{}, Problems: flow.Problems{}}
	})
	return core.FlowReport{Path: file.Path, State: flow.Skipped, Problems: flow.Problems{}, Steps: steps}
}

// load checks every file, and returns a report for each that cannot be run.
func (r *flowRunner) load(paths []string) (files []*core.FlowFile, broken []core.FlowReport, err error) {
	names := each(r.variables, func(variable assignment) string { return variable.key })
	for _, path := range paths {
		file, err := r.core.LoadFlow(path, names)
		if err != nil {
			return nil, nil, err
		}
		r.core.OverlayFlow(file, r.settings)
		problems := r.core.Unrunnable(file, variablesFor(file, r.variables))
		if files = append(files, file); len(problems) > 0 {
			broken = append(broken, core.FlowReport{Path: path, State: flow.Failed, Problems: problems, Steps: []flow.StepReport{}})
			r.notices.block(red, located(path, problems))
		}
	}
	for _, name := range names {
		if broken == nil && !slices.ContainsFunc(files, func(file *core.FlowFile) bool { return file.Flow.Uses(name) }) {
			r.notices.warn("no flow uses $" + name)
		}
	}
	return files, broken, nil
}

// variablesFor returns JSON by name. Text for a number or a boolean of the file keeps that type if it can.
func variablesFor(file *core.FlowFile, given []assignment) map[string]string {
	declared, values := map[string]string{}, map[string]string{}
	if file.Flow != nil {
		for _, variable := range file.Flow.Vars {
			declared[variable.Name] = variable.Value
		}
	}
	for _, variable := range given {
		old, text := gjson.Parse(declared[variable.key]), gjson.Parse(variable.value)
		alike := old.Type == gjson.Number && text.Type == gjson.Number || old.IsBool() && text.IsBool()
		if values[variable.key] = wire.Quote(variable.value); variable.isJSON || alike && wire.CheckJSON(variable.value) == nil {
			values[variable.key] = strings.TrimSpace(variable.value)
		}
	}
	return values
}

// gravest returns the failure with the highest exit code, or nil.
func gravest(reports []core.FlowReport) (worst error) {
	for _, report := range reports {
		for _, step := range report.Steps {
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
