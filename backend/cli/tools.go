package cli

import (
	"context"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const descriptionWidth = 80

func newToolsCommand(a *app) *cobra.Command {
	var via connection
	var as format
	cmd := &cobra.Command{
		Use:   "tools SERVER",
		Short: "List a server's tools",
		Example: `  patchbay tools demo
  patchbay tools "node server.js" --json
  patchbay tools demo --jq '.tools[] | select(.name == "place_order").inputSchema'`,
		Args:              operands(1, "SERVER"),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withServer(cmd.Context(), args[0], &via, func(c *core.Core, server string) error {
				return a.listTools(cmd.Context(), c, server, as)
			})
		},
	}
	via.register(cmd)
	as.register(cmd)
	return cmd
}

func (a *app) listTools(ctx context.Context, c *core.Core, server string, as format) error {
	list, err := c.List(ctx, server, registry.Tool)
	if err != nil {
		return err
	}
	defer a.hangUp(c, server)()
	for _, warning := range list.Warnings {
		a.notices.warn(warning)
	}
	for _, tool := range list.Definitions {
		for _, problem := range tool.Problems {
			a.notices.warn(words(tool.Name) + ": " + problem)
		}
	}
	if as.wanted() {
		return as.print(ctx, a.out, wire.Object("tools", list.JSON()))
	}
	if len(list.Definitions) == 0 {
		a.notices.printf(plain, "The server lists no tools.")
	}
	a.out.table([]string{"NAME", "EFFECT", "DESCRIPTION"}, each(list.Definitions, func(tool *registry.Definition) []string {
		return []string{tool.Name, effect(tool), firstLine(tool.Description, descriptionWidth)}
	}))
	return nil
}

func effect(tool *registry.Definition) string {
	switch {
	case tool.ReadOnly:
		return "read-only"
	case tool.Destructive:
		return "destructive"
	default:
		return "-"
	}
}
