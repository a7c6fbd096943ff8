package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/reject"
)

func newRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a saved server and its sign-in, keeping its history",
		Example:           "  patchbay remove files",
		Args:              operands(1, "NAME"),
		ValidArgsFunction: completeServer,
		RunE:              a.onCore(a.remove),
	}
}

func (a *app) remove(ctx context.Context, c *core.Core, args []string) error {
	released, err := c.Roster.Remove(ctx, args[0])
	if err != nil {
		return withSuggestion(c, err, args[0])
	}
	if released.Failed {
		a.notices.warn(released.Notice)
	} else if released.Notice != "" {
		a.notices.printf(plain, "%s", released.Notice)
	}
	return a.revokeTokens(ctx, c)
}

// withSuggestion adds the nearest servers to an error that says that one of the names is not found.
func withSuggestion(c *core.Core, err error, names ...string) error {
	for _, name := range names {
		if errors.Is(err, reject.ErrNotFound) && !c.Servers.IsSaved(name) {
			return fmt.Errorf("%w%s", err, c.Servers.Suggestion(name))
		}
	}
	return err
}
