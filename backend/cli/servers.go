package cli

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newServersCommand(a *app) *cobra.Command {
	var as format
	var path string
	cmd := &cobra.Command{
		Use:   "servers",
		Short: "List the saved servers, and the project's",
		Example: `  patchbay servers
  patchbay servers --config .mcp.json
  patchbay servers --jq '.[].name'`,
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.onCore(func(ctx context.Context, c *core.Core, _ []string) error { return a.listServers(ctx, c, path, as) }),
	}
	addConfigFlag(cmd, &path)
	as.register(cmd)
	return cmd
}

// definitions returns the saved servers, or those of a config file.
func (a *app) definitions(c *core.Core, path string) ([]config.Server, error) {
	if path == "" {
		saved, err := c.Roster.List()
		return xslices.Map(saved, func(server roster.Server) config.Server { return server.Definition }), err
	}
	entries, err := c.Servers.UseConfig(path)
	var listed []config.Server
	for _, entry := range entries {
		if entry.Standing == servers.Skipped {
			a.notices.remarks(entry)
			continue
		}
		public, _ := entry.Server.Hide()
		listed = append(listed, public)
	}
	return listed, err
}

func (a *app) listServers(ctx context.Context, c *core.Core, path string, as format) error {
	listed, err := a.definitions(c, path)
	if err != nil {
		return err
	}
	var ofProject []servers.Ref
	if path == "" {
		ofProject = c.Servers.Project().Refs()
	}
	if as.wanted() {
		for i := 0; path == "" && i < len(listed); i++ {
			if listed[i], err = c.Roster.Editable(listed[i].Name); err != nil {
				return err
			}
		}
		entries := xslices.Map(listed, serverJSON)
		for _, ref := range ofProject {
			entries = append(entries, wire.Set(wire.Set(serverJSON(ref.Written()), "name", wire.Quote(ref.Name)), "project", wire.Quote(ref.File)))
		}
		return as.print(ctx, a.out, wire.Array(entries))
	}
	for _, ref := range ofProject {
		public, _ := ref.Written().Hide()
		listed = append(listed, public)
	}
	if len(listed) == 0 && path == "" {
		a.notices.printf(plain, "No server is saved. Save one with 'patchbay add', or try 'patchbay tools demo'.")
	}
	a.out.table([]string{"NAME", "TRANSPORT", "TARGET"}, xslices.Map(listed, func(server config.Server) []string {
		return []string{server.Name, string(server.Transport), server.Target()}
	}))
	return nil
}

// serverJSON also masks a secret that an earlier Patchbay did not take for one, and saved as it is.
func serverJSON(s config.Server) string {
	public, _ := s.Hide()
	return definitionJSON(public)
}

// definitionJSON masks nothing.
func definitionJSON(s config.Server) string {
	name := ""
	if s.Name != "" {
		name = wire.Quote(s.Name)
	}
	as := ""
	if s.As != "" {
		as = wire.Quote(s.As)
	}
	oauth, _ := json.Marshal(s.Clone().OAuth) // texts and a flag cannot fail
	return wire.Object(
		"name", name, "transport", wire.Quote(string(s.Transport)),
		"command", wire.Quote(s.Command), "args", wire.Array(xslices.Map(s.Args, wire.Quote)), "env", pairsJSON(s.Env), "cwd", wire.Quote(s.Cwd),
		"url", wire.Quote(s.URL), "headers", pairsJSON(s.Headers), "envFile", wire.Quote(s.EnvFile),
		"protocol", wire.Quote(s.Protocol), "logLevel", wire.Quote(s.LogLevel), "roots", wire.Array(xslices.Map(s.Roots, wire.Quote)),
		"tls", wire.Object(
			"caFile", wire.Quote(s.TLS.CAFile), "certFile", wire.Quote(s.TLS.CertFile), "keyFile", wire.Quote(s.TLS.KeyFile),
			"skipVerify", strconv.FormatBool(s.TLS.SkipVerify),
		),
		"oauth", string(oauth), "as", as,
	)
}

func pairsJSON(pairs []config.Pair) string {
	var members object
	for _, pair := range pairs {
		members.set(pair.Name, wire.Quote(pair.Value))
	}
	return members.json()
}
