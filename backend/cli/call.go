package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

type callOptions struct {
	via         connection
	as          format
	tool        string
	args        string
	assignments []assignment
}

func newCallCommand(a *app) *cobra.Command {
	var o callOptions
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
		ValidArgsFunction: completeCall,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			o.tool = args[1]
			if o.assignments, err = parseAssignments(args[2:]); err != nil {
				return err
			}
			if cmd.Flags().Changed("args") {
				if o.args, err = readArgs(ctx, o.args, a.in); err != nil {
					return err
				}
			}
			return a.withServer(ctx, args[0], &o.via, func(c *core.Core, server string) error { return a.call(ctx, c, server, &o) })
		},
	}
	cmd.Flags().StringVar(&o.args, "args", "", "all arguments: `JSON`, @FILE, or - for standard input")
	cmd.Flags().StringArrayVar(&o.via.answers, "answer", nil, "the `ANSWER` to one question: a result object, or text for sampling; repeatable")
	o.via.register(cmd)
	o.as.register(cmd)
	return cmd
}

func (a *app) call(ctx context.Context, c *core.Core, server string, o *callOptions) error {
	shape, err := a.shapeForText(ctx, c, server, o)
	if err != nil {
		return err
	}
	arguments, err := buildArguments(o.args, o.assignments, shape)
	if err != nil {
		return err
	}
	running, err := c.StartCall(ctx, core.CallRequest{Server: server, Method: wire.CallTool, Name: o.tool, Arguments: arguments})
	if err != nil {
		return err
	}
	result, err := running.Wait()
	a.notices.clearProgress()
	if err != nil {
		a.notices.warn(err.Error())
	}
	switch {
	case result.Failure != nil:
		return result.Failure
	case result.Reply == nil:
		return errDismissed
	}
	if tool, err := c.Definition(server, registry.Tool, o.tool); err == nil {
		a.notices.fits("arguments", tool.InputSchema, arguments)
	}
	defer a.hangUp(c, server)()
	return a.printReply(ctx, result, o.as)
}

// shapeForText returns the shape that gives key=text its type, or nil if nothing needs one.
func (a *app) shapeForText(ctx context.Context, c *core.Core, server string, o *callOptions) (*schema.Shape, error) {
	if !slices.ContainsFunc(o.assignments, func(given assignment) bool { return !given.isJSON }) {
		return nil, nil
	}
	if err := c.Connect(ctx, server); err != nil {
		return nil, err
	}
	// A list that cannot be had is no reason not to call.
	list, _ := c.List(ctx, server, registry.Tool)
	if tool := list.Find(o.tool); tool != nil {
		return schema.Resolve([]byte(tool.InputSchema)), nil
	}
	if ctx.Err() == nil {
		a.notices.warn("the server does not list " + o.tool + ", so each key=text is sent as a string")
	}
	return schema.Resolve(nil), ctx.Err()
}
