package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

func newCallCommand(a *app) *cobra.Command {
	o := invocation{request: core.CallRequest{Method: wire.CallTool}}
	cmd := &cobra.Command{
		Use:   "call SERVER TOOL [key=text | key:=json]...",
		Short: "Call a tool and print its result",
		Long: `Call a tool and print its result. Progress and logs go to standard error.

key=text takes its type from the tool's schema. key:=json and --args are sent
as typed, valid for the schema or not.

If the server asks a question, the next --answer settles it. With none left a
terminal asks you, and without a terminal the question is cancelled.`,
		Example: `  patchbay call demo search_products category=green limit=2
  patchbay call demo place_order items:='[{"sku":"TEA-101","quantity":2}]' shipping:='{"city":"Ghent"}'
  patchbay call demo place_order --args @order.json --jq .structuredContent.total
  patchbay call demo cancel_order --answer '{"action":"accept","content":{"reason":"Too slow"}}'`,
		Args:              operands(-1, "SERVER", "TOOL"),
		ValidArgsFunction: completeNamed(registry.Tool),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.invokeNamed(cmd, args, &o, func(c *core.Core) error { return a.call(cmd.Context(), c, &o) })
		},
	}
	o.register(cmd)
	o.registerArgs(cmd)
	o.registerTask(cmd)
	return cmd
}

func (a *app) call(ctx context.Context, c *core.Core, o *invocation) (err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var shape *schema.Shape
	if slices.ContainsFunc(o.assignments, func(a assignment) bool { return !a.isJSON }) {
		if err := c.Connect(ctx, o.request.Server); err != nil {
			fail(err) // the call is still recorded, with this failure and no second attempt
		}
		shape = a.shapeForText(ctx, c, o.request)
	}
	if o.request.Arguments, err = buildArguments(o.request.Arguments, o.assignments, shape); err != nil {
		return err
	}
	result, err := a.perform(ctx, c, o.request)
	if err != nil {
		return err
	}
	if tool := calledTool(ctx, c, result); tool != nil {
		a.notices.fits("arguments", tool.InputSchema, o.request.Arguments)
		a.checkResult(tool.OutputSchema, result)
	}
	defer a.hangUp(c, o.request.Server)()
	return a.printReply(ctx, result, o.as, printContent)
}

// listPatience is how long a result waits for the list that it is checked against.
const listPatience = 2 * time.Second

// calledTool returns the tool's definition, or nil. Only structured content is worth asking the server for it.
func calledTool(ctx context.Context, c *core.Core, result core.Result) *registry.Definition {
	tool, _ := c.Definition(result.Server, registry.Tool, result.Name)
	if tool != nil || structuredContent(result) == "" {
		return tool
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	list, _ := c.List(ctx, result.Server, registry.Tool)
	return list.Find(result.Name)
}

// shapeForText returns the shape that gives key=text its type.
func (a *app) shapeForText(ctx context.Context, c *core.Core, request core.CallRequest) *schema.Shape {
	// A list that cannot be had is no reason not to call.
	list, _ := c.List(ctx, request.Server, registry.Tool)
	if ctx.Err() != nil {
		list, _ = c.Catalog(request.Server, registry.Tool)
	}
	if tool := list.Find(request.Name); tool != nil {
		return schema.Resolve([]byte(tool.InputSchema))
	}
	if ctx.Err() == nil {
		a.notices.warn("the server does not list " + request.Name + ", so each key=text is sent as a string")
	}
	return schema.Resolve(nil)
}
