package cli

import (
	"context"
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/manual"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
)

func newDocsCommand(a *app) *cobra.Command {
	var file, install string
	cmd := &cobra.Command{
		Use:   "docs SERVER",
		Short: "Print Markdown for a server's users",
		Long: `Print a server's instructions, tools, resources, templates and prompts as Markdown,
with a snippet that installs it in each of the main hosts. It has a reference in
place of each secret, and /path/to/ in place of this machine's folders.`,
		Example: `  patchbay docs demo > TOOLS.md
  patchbay docs demo --check TOOLS.md
  patchbay docs "node dist/index.js" --install "npx -y tracker-mcp"`,
	}
	a.onServer(cmd, &connection{}, func(ctx context.Context, c *core.Core, server servers.Ref) error {
		markdown, err := c.Describe.Docs(ctx, server, install)
		if err != nil {
			return err
		}
		defer a.hangUp(c, server)()
		if cmd.Flags().Changed("check") {
			return a.checkDocs(file, markdown)
		}
		a.out.text(markdown)
		return nil
	})
	cmd.Flags().StringVar(&file, "check", "", "print what differs from this `FILE`, and exit with 1 if anything does")
	cmd.Flags().StringVar(&install, "install", "", "the command or URL that users reach it by, as the `TARGET` of the snippets")
	return cmd
}

func (a *app) checkDocs(file, markdown string) error {
	const mend = "Run this again with '> %s' in place of --check."
	text, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) && file != "" {
		a.notices.printf(red, "patchbay: %s does not exist. "+mend, file, file)
		return errRefused
	} else if err != nil {
		return err
	}
	differences := manual.Differences(text, markdown)
	if len(differences) == 0 {
		return nil
	}
	for _, difference := range differences {
		a.out.text(visibleLine(difference.Change + "  " + difference.Section))
		for _, line := range difference.Was {
			a.out.text("  - " + visibleLine(line))
		}
		for _, line := range difference.Now {
			a.out.text("  + " + visibleLine(line))
		}
	}
	_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
	a.notices.printf(red, "patchbay: %s is out of date. "+mend, file, file)
	return errRefused
}
