package cli

import (
	"context"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
)

func newRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a saved server and its sign-in, keeping its history",
		Example:           "  patchbay remove files",
		Args:              operands(1, "NAME"),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return a.remove(cmd.Context(), c, args[0]) })
		},
	}
}

func (a *app) remove(ctx context.Context, c *core.Core, name string) error {
	released, err := c.Roster.Remove(ctx, name)
	if err != nil {
		return err
	}
	if released.Failed {
		a.notices.warn(released.Notice)
	} else if released.Notice != "" {
		a.notices.printf(plain, "%s", released.Notice)
	}
	return a.revokeTokens(ctx, c)
}
