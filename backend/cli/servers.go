package cli

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/wire"
)

func newServersCommand(a *app) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use:   "servers",
		Short: "List the saved servers",
		Example: `  patchbay servers
  patchbay servers --jq '.[].name'`,
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return a.listServers(cmd.Context(), c, as) })
		},
	}
	as.register(cmd)
	return cmd
}

func (a *app) listServers(ctx context.Context, c *core.Core, as format) error {
	servers, err := c.Servers()
	if err != nil {
		return err
	}
	if as.wanted() {
		return as.print(ctx, a.out, wire.Array(each(servers, serverJSON)))
	}
	if len(servers) == 0 {
		a.notices.printf(plain, "No server is saved. Save one with 'patchbay add', or try 'patchbay tools demo'.")
	}
	a.out.table([]string{"NAME", "TRANSPORT", "TARGET"}, each(servers, func(server core.Server) []string {
		return []string{server.Definition.Name, string(server.Definition.Transport), server.Definition.Target()}
	}))
	return nil
}

func serverJSON(server core.Server) string {
	s := server.Definition
	return wire.Object(
		"name", wire.Quote(s.Name), "transport", wire.Quote(string(s.Transport)),
		"command", wire.Quote(s.Command), "args", wire.Array(each(s.Args, wire.Quote)), "env", maskedJSON(s.Env), "cwd", wire.Quote(s.Cwd),
		"url", wire.Quote(s.URL), "headers", maskedJSON(s.Headers),
		"protocol", wire.Quote(s.Protocol), "logLevel", wire.Quote(s.LogLevel), "roots", wire.Array(each(s.Roots, wire.Quote)),
		"tls", wire.Object(
			"caFile", wire.Quote(s.TLS.CAFile), "certFile", wire.Quote(s.TLS.CertFile), "keyFile", wire.Quote(s.TLS.KeyFile),
			"skipVerify", strconv.FormatBool(s.TLS.SkipVerify),
		),
		"oauth", oauthJSON(s.OAuth),
	)
}

func oauthJSON(settings config.OAuth) string {
	for name, secret := range map[string]*string{
		"client_secret": &settings.ClientSecret, "assertion_jwt": &settings.Assertion, "idp_client_secret": &settings.IdPClientSecret,
	} {
		if *secret != "" {
			*secret = wire.Mask(name)
		}
	}
	settings.Params = append([]config.Pair{}, settings.Params...)
	encoded, _ := json.Marshal(settings) // texts and a flag cannot fail
	return string(encoded)
}

// maskedJSON hides even values that are saved plain: this output gets pasted into reports.
func maskedJSON(pairs []config.Pair) string {
	var masked object
	for _, pair := range pairs {
		masked.set(pair.Name, wire.Quote(wire.Mask(pair.Name)))
	}
	return masked.json()
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
