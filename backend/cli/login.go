package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
)

// onServer completes a command whose one operand is SERVER.
func (a *app) onServer(cmd *cobra.Command, via *connection, use func(ctx context.Context, c *core.Core, server string) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = operands(1, "SERVER"), completeServer
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withServer(cmd.Context(), args[0], via, func(c *core.Core, server string) error { return use(cmd.Context(), c, server) })
	}
	via.register(cmd)
	return cmd
}

func newLoginCommand(a *app) *cobra.Command {
	cmd := a.onServer(&cobra.Command{
		Use:   "login SERVER",
		Short: "Sign in to a server with OAuth",
		Long: `Sign in through the browser. The tokens are sealed, renewed as they run out, and
shared with the window. Most servers need no flag.

Over SSH or with no display, open the printed address anywhere, then paste the
address that the browser ends at.`,
		Example: `  patchbay login https://mcp.example.com/mcp
  patchbay login tracker --verbose
  patchbay login tracker --client-id my-app --client-secret '${APP_SECRET}'`,
		Annotations: listsOAuthFlags,
	}, &connection{ownsStdin: true}, a.login)
	cmd.Flag("timeout").Usage = "how long to wait for the browser (5m unless set)"
	cmd.Flag("login").Hidden = true
	return cmd
}

func (a *app) login(ctx context.Context, c *core.Core, server string) error {
	if err := c.Login(ctx, server); err != nil {
		return err
	}
	status, err := c.AuthStatus(ctx, server)
	if err != nil {
		return err
	}
	scopes := ""
	if len(status.Scopes) > 0 {
		scopes = " Scopes: " + strings.Join(status.Scopes, " ")
	}
	a.notices.printf(plain, "Signed in to %s.%s", server, scopes)
	return nil
}

func newLogoutCommand(a *app) *cobra.Command {
	return a.onServer(&cobra.Command{
		Use:     "logout SERVER",
		Short:   "Forget a server's tokens, and revoke them where it can",
		Example: "  patchbay logout tracker",
	}, &connection{}, a.logout)
}

func (a *app) logout(ctx context.Context, c *core.Core, server string) error {
	before, unreadable := c.AuthStatus(ctx, server)
	revoked, err := c.Logout(ctx, server)
	switch {
	case err != nil:
		return err
	case revoked:
		a.notices.printf(plain, "Signed out of %s. The tokens are revoked.", server)
	case unreadable == nil && before.State == core.SignedOut:
		a.notices.printf(plain, "Not signed in to %s.", server)
	default:
		a.notices.printf(plain, "Signed out of %s. The tokens are forgotten, but were not revoked: they stay valid until they expire.", server)
	}
	return nil
}
