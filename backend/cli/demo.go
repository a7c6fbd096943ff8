package cli

import (
	"github.com/spf13/cobra"

	"patchbay/backend/demo"
)

func newDemoCommand(a *app) *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the built-in MCP server",
		Long:  "Run the built-in MCP server, a make-believe tea shop, on standard input and output or over HTTP.",
		Example: `  patchbay add demo -- patchbay demo
  patchbay demo --listen 127.0.0.1:8080`,
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("listen") {
				if a.prompter != nil {
					a.notices.printf(dim, `Waiting for an MCP client on standard input. To try it: patchbay tools demo`)
				}
				return demo.ServeStdio(cmd.Context())
			}
			listener, err := demo.Listen(cmd.Context(), address)
			if err != nil {
				return err
			}
			a.out.text("http://" + listener.Addr().String() + "/mcp")
			if err := a.out.flush(); err != nil {
				return err
			}
			return demo.Serve(cmd.Context(), listener)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "", "serve Streamable HTTP on this loopback `ADDR` and print the URL; port 0 picks a free one")
	return cmd
}
