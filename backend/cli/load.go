package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/load"
	"patchbay/backend/loadtest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func newLoadCommand(a *app) *cobra.Command {
	o := invocation{request: pool.Request{Method: wire.CallTool}}
	var plan load.Plan
	cmd := &cobra.Command{
		Use:   "load SERVER TOOL [key=text | key:=json]...",
		Short: "Call a tool many times, and print its throughput and latency",
		Long: `Call a tool many times, and print its throughput, errors and latency.
Every call really runs, so choose a tool that is safe to repeat.

Arguments are given as for 'patchbay call'. The history keeps one summary and
none of the frames. Questions from the server are cancelled and counted.`,
		Example: `  patchbay load demo search_products category=green --calls 5000 --concurrency 20
  patchbay load demo search_products --jq '.latencyMs.p99'`,
		Args:              operands(-1, "SERVER", "TOOL"),
		ValidArgsFunction: completeNamed(registry.Tool),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := plan.Check(); err != nil {
				return usageError(cmd, err)
			}
			return a.invokeNamed(cmd, args, &o, func(c *core.Core) error { return a.load(cmd.Context(), c, &o, plan) })
		},
	}
	cmd.Flags().IntVar(&plan.Calls, "calls", 100, "make `N` calls in all")
	cmd.Flags().IntVar(&plan.Concurrency, "concurrency", 10, "keep `N` calls under way at once")
	o.registerUnasked(cmd)
	o.registerArgs(cmd)
	o.registerTask(cmd)
	return cmd
}

func (a *app) load(ctx context.Context, c *core.Core, o *invocation, plan load.Plan) error {
	test, err := c.Load.Prepare(o.server, plan)
	if err != nil {
		return err
	}
	defer test.Close()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	tools, err := test.Tools(ctx)
	if err != nil {
		fail(err) // the run is still recorded, with this failure and no second attempt
		tools, _ = c.Pool.Catalog(o.server, registry.Tool)
	}
	o.request.Name, o.request.ListFailed = c.Generate.OwnName(o.server, tools, o.request.Name), tools == nil
	tool := tools.Find(o.request.Name)
	if o.request.Arguments, err = buildArguments(o.request.Arguments, o.assignments, a.notices.shapeForText(ctx, tool, o.request.Name)); err != nil {
		return err
	}
	if tool != nil {
		a.notices.fits("arguments", tool.InputSchema, o.request.Arguments)
	}
	a.suggest(tools, o.request.Name)
	running, err := test.Start(ctx, o.request)
	if err != nil {
		return err
	}
	result := a.awaitLoad(test, running)
	if report := load.ReportOf(result.Reply); report != nil {
		// What was measured is printed after an interrupt too.
		if err := a.out.printLoad(context.WithoutCancel(ctx), result.ID, report, o.as); err != nil {
			return err
		}
	}
	for _, flaw := range result.Flaws {
		a.notices.warn("the server broke the protocol: " + flaw.Message)
	}
	switch {
	case result.Failure != nil:
		return result.Failure
	case result.Outcome != wire.OK:
		return errRefused
	}
	return nil
}

// awaitLoad shows how far the run has got: in place on a terminal, and seldom in a log.
func (a *app) awaitLoad(test *loadtest.Test, running *pool.Running) pool.Result {
	defer a.notices.clearProgress()
	ticks := time.NewTicker(5 * time.Second)
	defer ticks.Stop()
	if a.notices.redraw {
		ticks.Reset(250 * time.Millisecond)
	}
	for ended := inBackground(running.Wait); ; {
		select {
		case result := <-ended:
			if result.err != nil {
				a.notices.warn(result.err.Error())
			}
			return result.value
		case <-ticks.C:
			s := test.Report().Summary
			a.notices.progress(fmt.Sprintf("progress: %s of %s calls, %s failed, %s", grouped(s.Calls), grouped(s.Planned), grouped(s.Failed), rateText(s.Throughput)))
		}
	}
}
