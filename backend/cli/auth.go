package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/oauth"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newAuthCommand(a *app) *cobra.Command {
	var as format
	var token bool
	cmd := a.onServer(&cobra.Command{
		Use:   "auth SERVER",
		Short: "Print the status of a server's sign-in",
		Long:  "Print the stored sign-in's status, scopes, expiry and claims. The claims are decoded, not verified.",
		Example: `  patchbay auth tracker
  patchbay auth tracker --jq .claims.aud
  curl -H "Authorization: Bearer $(patchbay auth tracker --token)" https://mcp.example.com/mcp`,
	}, &connection{}, func(ctx context.Context, c *core.Core, server servers.Ref) error {
		status, err := c.Pool.SignIns.Status(ctx, server)
		if err != nil {
			return err
		}
		if status.OwnHeader {
			a.notices.printf(plain, "%s has an Authorization header of its own, which is sent in place of a token.", server)
		}
		switch {
		case token && status.OwnHeader:
			return wire.Failf(wire.StageAuth, "there is no token for %s", server).WithHint("Remove the header to sign in.")
		case token:
			return a.printToken(ctx, c, server, status)
		case as.wanted():
			return as.print(ctx, a.out, authJSON(status))
		}
		a.out.printAuth(status)
		return nil
	})
	as.register(cmd)
	cmd.Flags().BoolVar(&token, "token", false, "print only the access token, renewing it first if it has run out")
	cmd.MarkFlagsMutuallyExclusive("token", "json")
	cmd.MarkFlagsMutuallyExclusive("token", "jq")
	return cmd
}

func (a *app) printToken(ctx context.Context, c *core.Core, server servers.Ref, status oauth.Status) error {
	// Connecting renews a token, or gets one by a grant that is never stored.
	if status.State != oauth.SignedIn || status.ExpiresAt != 0 && time.Until(time.UnixMilli(status.ExpiresAt)) < time.Minute {
		if err := c.Pool.Connect(ctx, server); err != nil {
			return err
		}
	}
	token, err := c.Pool.SignIns.AccessToken(ctx, server)
	if err != nil {
		return err
	}
	if token == "" {
		return wire.Failf(wire.StageAuth, "there is no token for %s", server).WithHint("Sign in (patchbay login).")
	}
	a.out.text(token)
	return nil
}

func (o *output) printAuth(status oauth.Status) {
	var token, expires, renews, binding string
	if status.State == oauth.Expired && !status.HasToken {
		token = "none; sign in again to get one"
	}
	if status.ExpiresAt != 0 {
		at := time.UnixMilli(status.ExpiresAt)
		expires = at.Format(time.DateTime) + " (" + humanize.Time(at) + ")"
	}
	if status.State == oauth.SignedIn {
		renews = map[bool]string{true: "by itself", false: "by signing in again"}[status.Refreshable]
	}
	if status.DPoP {
		binding = "DPoP"
	}
	state := cmp.Or(map[oauth.State]string{oauth.SignedIn: "signed in", oauth.SignedOut: "signed out"}[status.State], string(status.State))
	rows := [][]string{
		{"status", state}, {"issuer", status.Issuer}, {"resource", status.Resource}, {"client", status.ClientID}, {"scopes", strings.Join(status.Scopes, " ")},
		{"token", token}, {"expires", expires}, {"renews", renews}, {"bound by", binding}, {"claims", status.Claims}, {"ID claims", status.IDClaims},
	}
	for _, row := range rows {
		if row[1] != "" {
			o.text(row[0] + ":" + strings.Repeat(" ", 11-len(row[0])) + escapeLine(row[1]))
		}
	}
}

func authJSON(status oauth.Status) string {
	expiresAt := "null"
	if status.ExpiresAt != 0 {
		expiresAt = wire.Quote(time.UnixMilli(status.ExpiresAt).UTC().Format(time.RFC3339))
	}
	return wire.Object(
		"state", wire.Quote(string(status.State)), "issuer", wire.Quote(status.Issuer), "resource", wire.Quote(status.Resource),
		"clientId", wire.Quote(status.ClientID), "scopes", wire.Array(xslices.Map(status.Scopes, wire.Quote)), "expiresAt", expiresAt,
		"hasToken", strconv.FormatBool(status.HasToken), "refreshable", strconv.FormatBool(status.Refreshable), "dpop", strconv.FormatBool(status.DPoP),
		"claims", cmp.Or(status.Claims, "null"), "idClaims", cmp.Or(status.IDClaims, "null"), "redirectUri", wire.Quote(status.RedirectURI),
	)
}
