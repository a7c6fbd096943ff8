package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/hosts"
	"patchbay/backend/roster"
	"patchbay/backend/xslices"
)

func newExportCommand(a *app) *cobra.Command {
	var host string
	cmd := &cobra.Command{
		Use:   "export [NAME...] --host HOST",
		Short: "Print saved servers for a host's config",
		Long:  "Print the named servers, or all, as a host's config has them, with a reference in place of each secret.",
		Example: `  patchbay export tracker --host vscode
  patchbay export --host claude-code > .mcp.json`,
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     completeServers,
		RunE: func(cmd *cobra.Command, names []string) error {
			if host == "" {
				return usageError(cmd, errors.New("missing --host"))
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error {
				snippet, err := c.Roster.Export(cmd.Context(), host, names)
				if err != nil {
					return withSuggestion(c, err, names...)
				}
				a.out.text(snippet.Text)
				_ = a.out.flush() // ahead of the notes; Main reports a failure
				for _, note := range snippet.Notes {
					a.notices.printf(plain, "%s", note)
				}
				return nil
			})
		},
	}
	ids := xslices.Map(roster.ExportHosts(), func(known hosts.Host) string { return known.ID })
	addChoice(cmd, &host, "host", "the `HOST` to write for", ids)
	return cmd
}
