package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func newReadCommand(a *app) *cobra.Command {
	o := invocation{request: pool.Request{Method: wire.ReadResource}}
	var watch bool
	cmd := &cobra.Command{
		Use:   "read SERVER (URI | TEMPLATE [key=text]...)",
		Short: "Read a resource and print its contents",
		Example: `  patchbay read demo shop://guides/brewing.md
  patchbay read demo 'shop://products/{sku}' sku=TEA-101
  patchbay read demo shop://kettle --watch`,
		Args:              operands(-1, "SERVER", "URI"),
		ValidArgsFunction: completeNamed(registry.Resource, registry.Template),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.invokeNamed(cmd, args, &o, func(c *core.Core) error {
				if err := a.fillTemplate(&o); err != nil {
					return err
				}
				if watch {
					return a.watch(cmd.Context(), c, &o)
				}
				o.request.WantsBlocks = !o.as.wanted()
				return a.performLast(cmd.Context(), c, &o, printContent)
			})
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "subscribe, and print the resource again at each update")
	o.register(cmd)
	return cmd
}

func (a *app) fillTemplate(o *invocation) (err error) {
	if o.request.Kind() != registry.Template {
		if len(o.assignments) > 0 {
			return errors.New("key=text fills in a template, and this URI has no {variable}")
		}
		return nil
	}
	variables, err := registry.TemplateSchema(o.request.Name)
	if err != nil {
		return err
	}
	if o.request.Arguments, err = buildArguments("", o.assignments, nil); err == nil {
		a.notices.fits("variables", variables, o.request.Arguments)
	}
	return err
}

// watch subscribes before its first read, so that no change falls between the two.
func (a *app) watch(ctx context.Context, c *core.Core, o *invocation) error {
	uri, err := o.request.URI()
	if err != nil {
		return err
	}
	subscribe := o.request
	subscribe.Method = wire.Subscribe
	result, err := a.perform(ctx, c, o.server, subscribe)
	if err != nil {
		return err
	}
	if result.Outcome != wire.OK {
		return a.printReply(ctx, result, o.as, printJSON)
	}
	for seen := 0; ; {
		if result, err = a.perform(ctx, c, o.server, o.request); err != nil {
			return err
		}
		if err := a.printReply(ctx, result, o.as, printContent); err != nil || !a.out.stillRead() {
			return err
		}
		if seen, err = c.Pool.NextUpdate(ctx, o.server, uri, seen); err != nil {
			return err
		}
		o.request.Automatic = true
	}
}
