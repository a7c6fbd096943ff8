package cli

import (
	"context"
	"errors"
	"net"

	"github.com/spf13/cobra"

	"patchbay/backend/demo"
)

func newDemoCommand(a *app) *cobra.Command {
	var address string
	var guarded bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the demo server",
		Long:  "Run the demo server, a make-believe tea shop, on standard input and output or over HTTP.",
		Example: `  patchbay tools "patchbay demo"
  patchbay demo --listen 127.0.0.1:8080
  patchbay demo --listen 127.0.0.1:8080 --oauth`,
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("listen") {
				if guarded {
					return usageError(cmd, errors.New("--oauth needs --listen, such as --listen 127.0.0.1:8080"))
				}
				if a.prompter != nil {
					a.notices.printf(dim, `Waiting for an MCP client on standard input. To try it: patchbay tools demo`)
				}
				return demo.ServeStdio(cmd.Context())
			}
			listener, url, err := a.listen(cmd.Context(), address, "/mcp")
			if err != nil {
				return err
			}
			handler := demo.Handler()
			if guarded {
				handler = demo.WithOAuth(handler)
				a.notices.printf(dim, "Sign in with:     patchbay login %s", url)
				a.notices.printf(dim, "With no browser:  patchbay tools %s --grant client_credentials --client-id %s --client-secret %s",
					url, demo.ClientID, demo.ClientSecret)
			}
			return demo.Serve(cmd.Context(), listener, handler)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "", "serve Streamable HTTP on this loopback `ADDR` and print the URL; port 0 picks a free one")
	cmd.Flags().BoolVar(&guarded, "oauth", false, "ask for a sign-in, at an authorization server of its own that needs no account")
	return cmd
}

// listen opens a loopback address, and prints the URL of a path there.
func (a *app) listen(ctx context.Context, address, path string) (listener net.Listener, url string, err error) {
	listener, err = demo.Listen(ctx, address)
	if err != nil {
		return nil, "", err
	}
	url = "http://" + listener.Addr().String() + path
	a.out.text(url)
	return listener, url, a.out.flush()
}
