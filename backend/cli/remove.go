package cli

import (
	"github.com/spf13/cobra"

	"patchbay/backend/core"
)

func newRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a saved server, keeping its history",
		Example:           "  patchbay remove files",
		Args:              operands(1, "NAME"),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return c.RemoveServer(args[0]) })
		},
	}
}
