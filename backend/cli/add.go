package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/roster"
)

func newAddCommand(a *app) *cobra.Command {
	var flags serverFlags
	var noHistory bool
	cmd := &cobra.Command{
		Use:   "add NAME (URL | -- COMMAND...)",
		Short: "Save a server",
		Long: `Save a server under a name, without connecting to it.

Secrets are sealed with a key in the OS keyring or, where there is none, with a
passphrase (PATCHBAY_PASSPHRASE, or asked for). A value written as '${VAR}' is
read from the environment at each connection instead.`,
		Example: `  patchbay add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  patchbay add mine --env LOG_LEVEL=debug --cwd ~/src/mine -- node server.js
  patchbay add tracker https://mcp.example.com/mcp --header 'Authorization: Bearer ${TOKEN}'`,
		Args:                  operands(-1, "NAME", "a URL, or a command after --"),
		Annotations:           listsOAuthFlags,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := parseTarget(args[1:], cmd.ArgsLenAtDash() == 1)
			if err != nil {
				return usageError(cmd, err)
			}
			settings, err := flags.settings()
			if err != nil {
				return err
			}
			server = server.Overlay(settings)
			server.Name, server.NoHistory = args[0], noHistory
			if err := config.CheckInputs(settings.Inputs, server); err != nil {
				return err
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error {
				notice, err := c.Roster.Save(cmd.Context(), roster.Edit{Server: server})
				if err != nil {
					return err
				}
				if notice != "" {
					a.notices.warn(notice)
				}
				a.notices.printf(plain, "Saved. Try: %s", config.JoinWords([]string{"patchbay", "tools", server.Name}))
				return nil
			})
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&noHistory, "no-history", false, "never record this server's calls or frames")
	return cmd
}

// parseTarget takes words after -- as the shell split them, and one word before it as a URL or a pasted command.
func parseTarget(words []string, afterDash bool) (config.Server, error) {
	switch {
	case afterDash:
		return config.Server{Transport: config.Stdio, Command: words[0], Args: words[1:]}, nil
	case len(words) == 1:
		return config.ParseTarget(words[0])
	default:
		return config.Server{}, errors.New("a command with arguments goes after --")
	}
}
