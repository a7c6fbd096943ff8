package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

func newCallCommand(a *app) *cobra.Command {
	o := invocation{request: pool.Request{Method: wire.CallTool}}
	var cost bool
	cmd := &cobra.Command{
		Use:   "call SERVER TOOL [key=text | key:=json]...",
		Short: "Call a tool and print its result",
		Long: `Call a tool and print its result. Progress and logs go to standard error.

TOOL is the server's own name for it, else its method or full name.

key=text takes its type from the tool's schema. key:=json and --args are sent
as typed, valid for the schema or not. A dot in a key nests, as in
shipping.city=Ghent or items.0.sku=TEA-101, unless a property has that very name.

If the server asks a question, the next --answer settles it. With none left a
terminal asks you, and without a terminal the question is cancelled.`,
		Example: `  patchbay call demo search_products category=green limit=2
  patchbay call demo place_order items:='[{"sku":"TEA-101","quantity":2}]' shipping.city=Ghent
  patchbay call demo place_order --args @order.json --jq .structuredContent.total
  patchbay call demo cancel_order --answer '{"action":"accept","content":{"reason":"Too slow"}}'`,
		Args:              operands(-1, "SERVER", "TOOL"),
		ValidArgsFunction: completeNamed(registry.Tool),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.via.holdsResults = o.versus != ""
			return a.invokeNamed(cmd, args, &o, func(c *core.Core) error { return a.call(cmd.Context(), c, &o, cost) })
		},
	}
	o.register(cmd)
	o.registerArgs(cmd)
	o.registerTask(cmd)
	addVersusFlag(cmd, &o.versus, "also make the call in the project's environment of this `NAME`, and print how the answers differ")
	cmd.Flags().BoolVar(&cost, "tokens", false, "print on standard error an estimate of the context that the result takes")
	return cmd
}

func (a *app) call(ctx context.Context, c *core.Core, o *invocation, cost bool) (err error) {
	var other servers.Ref
	if o.versus != "" {
		if other, err = otherEnvironment(c, o.server, o.versus); err != nil {
			return err
		}
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	if err := c.Pool.Connect(ctx, o.server); err != nil {
		fail(err) // the call is still recorded, with this failure and no second attempt
	}
	// A list that cannot be had is no reason not to call.
	tools, err := c.Pool.List(ctx, o.server, registry.Tool)
	if o.request.ListFailed = err != nil; ctx.Err() != nil {
		tools, _ = c.Pool.Catalog(o.server, registry.Tool)
	}
	o.request.Name = c.Generate.OwnName(o.server, tools, o.request.Name)
	tool := tools.Find(o.request.Name)
	var shape *schema.Shape
	if slices.ContainsFunc(o.assignments, assignment.needsSchema) {
		shape = a.notices.shapeForText(ctx, tool, o.request.Name)
	}
	if o.request.Arguments, err = buildArguments(o.request.Arguments, o.assignments, shape); err != nil {
		return err
	}
	if o.versus != "" {
		return a.callInBoth(ctx, c, o, other)
	}
	o.request.WantsBlocks = !o.as.wanted()
	result, err := a.perform(ctx, c, o.server, o.request)
	if err != nil {
		return err
	}
	hostID := c.Servers.Masked(o.server).As // after hanging up, this would open the store again
	defer a.hangUp(c, o.server)()
	if result.Outcome != wire.OK {
		defer a.suggest(tools, o.request.Name)
	}
	if tool != nil {
		a.notices.fits("arguments", tool.InputSchema, o.request.Arguments)
		a.notices.checkResult(tool.OutputSchema, result)
	}
	defer a.noteHostView(hostID, result)
	if cost {
		defer a.noteCost(result, o.as)
	}
	defer a.warnOfResult(c, o.server, result)
	return a.printReply(ctx, result, o.as, printContent)
}

// shapeForText returns the shape that gives key=text its type.
func (n *notices) shapeForText(ctx context.Context, tool *registry.Definition, name string) *schema.Shape {
	if tool != nil {
		return schema.Resolve([]byte(tool.InputSchema))
	}
	if ctx.Err() == nil {
		n.warn("the server does not list " + name + ", so each key=text is sent as a string")
	}
	return schema.Resolve(nil)
}
