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
}

func newRunCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run PATH...",
		Short: "Run flow files, or the folders that hold them",
		Long: `Run flow files, and every *` + flow.Suffix + ` at or below a folder.

Every file is checked before the first call. A failure is printed as FILE:LINE.
A flow's own servers are started without asking, so run only files that you trust.`,
		Example: `  patchbay run flows
  patchbay run flows/orders.flow.yaml --var sku=TEA-101 --var tags:='["gift"]'
  patchbay run flows --config .mcp.json --junit report.xml`,
		Args: operands(-1, "PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			variables, err := parseAssignments(o.vars)
			if err != nil {
				return fmt.Errorf("--var: %w", err)
			}
			paths, err := findFlows(args)
			if err != nil {
				return err
			}
			return a.withServers(cmd.Context(), &o.via, func(c *core.Core, settings config.Server) error {
				return a.run(cmd.Context(), c, paths, variables, settings, &o)
			})
		},
	}
	cmd.Flags().StringArrayVar(&o.vars, "var", nil, "set a variable, as `NAME=TEXT` or NAME:=JSON; repeatable")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write a JUnit report to this `FILE`")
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
			if whole, _ := filepath.Abs(path); !seen[whole] {
				seen[whole], paths = true, append(paths, path)
			}
		}
	}
	return paths, nil
}

func (a *app) run(ctx context.Context, c *core.Core, paths []string, variables []assignment, settings config.Server, o *runOptions) error {
	files, reports, err := a.loadFlows(c, paths, variables)
	if err != nil {
		return err
	}
	// Written first as well, so that a bad path costs no call and no earlier report outlives this run.
	if err := writeJUnit(o.junit, reports); err != nil {
		return err
	}
	if len(reports) > 0 {
		return errors.Join(reported{core.ErrInvalid}, a.printReports(ctx, o.as, reports))
	}
	progress := &runPrinter{out: a.out, notices: a.notices, silent: o.as.wanted()}
	for _, file := range files {
		if ctx.Err() != nil {
			break
		}
		c.OverlayFlow(file, settings)
		reports = append(reports, c.RunFlow(ctx, file, variablesFor(file, variables), progress.begin(file)))
	}
	progress.summary(reports)
	if err := errors.Join(writeJUnit(o.junit, reports), a.printReports(ctx, o.as, reports)); err != nil {
		return err
	}
	return gravest(reports)
}

// loadFlows checks every file, and returns a report for each that cannot be run.
func (a *app) loadFlows(c *core.Core, paths []string, variables []assignment) (files []*core.FlowFile, broken []core.FlowReport, err error) {
	names := each(variables, func(variable assignment) string { return variable.key })
	for _, path := range paths {
		file, err := c.LoadFlow(path, names)
		if err != nil {
			return nil, nil, err
		}
		problems := c.Unrunnable(file, variablesFor(file, variables))
		if files = append(files, file); len(problems) > 0 {
			broken = append(broken, core.FlowReport{Path: path, State: flow.Failed, Problems: problems, Steps: []flow.StepReport{}})
			a.notices.printf(red, "%s", located(path, problems))
		}
	}
	for _, name := range names {
		if broken == nil && !slices.ContainsFunc(files, func(file *core.FlowFile) bool { return file.Flow.Uses(name) }) {
			a.notices.warn("no flow uses $" + name)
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
