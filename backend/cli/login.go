package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/servers"
)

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

func (a *app) login(ctx context.Context, c *core.Core, server servers.Ref) error {
	if err := c.Pool.SignIns.Login(ctx, server); err != nil {
		return err
	}
	status, err := c.Pool.SignIns.Status(ctx, server)
	if err != nil {
		return err
	}
	scopes := ""
	if len(status.Scopes) > 0 {
		scopes = " Scopes: " + strings.Join(status.Scopes, " ")
	}
	a.notices.printf(plain, "Signed in to %s.%s", server, scopes)
	if !c.Pool.SignIns.IsStored(ctx, server) {
		a.notices.printf(plain, "This grant's token is not stored: each command gets its own.")
	}
	return nil
}

func newLogoutCommand(a *app) *cobra.Command {
	return a.onServer(&cobra.Command{
		Use:     "logout SERVER",
		Short:   "Forget a server's tokens, and revoke them where it can",
		Example: "  patchbay logout tracker",
	}, &connection{}, a.logout)
}

func (a *app) logout(ctx context.Context, c *core.Core, server servers.Ref) error {
	notice, err := c.Pool.SignIns.Logout(ctx, server)
	if err != nil {
		return err
	}
	a.notices.printf(plain, "%s", notice)
	return a.revokeTokens(ctx, c)
}

// revokeTokens follows whatever may have signed out. That is done whatever the
// issuer says, so only an interruption fails the command.
func (a *app) revokeTokens(ctx context.Context, c *core.Core) error {
	if !c.Pool.SignIns.HasTokensToRevoke() {
		return nil
	}
	a.notices.printf(plain, "Revoking the tokens...")
	for _, revocation := range c.Pool.SignIns.RevokeTokens(ctx) {
		if revocation.Failed {
			a.notices.warn(revocation.Message)
		} else {
			a.notices.printf(plain, "%s", revocation.Message)
		}
	}
	return ctx.Err()
}
