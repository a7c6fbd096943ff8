package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/demo"
	"patchbay/backend/platform"
	"patchbay/backend/tap"
)

func newTapCommand(a *app) *cobra.Command {
	var address string
	var cleartext bool
	var options core.Options
	cmd := &cobra.Command{
		Use:   "tap NAME (-- COMMAND... | URL --listen ADDR)",
		Short: "Record what a host, such as an editor, sends to a server",
		Long: `Stand between a host and a server, pass everything on unchanged, and record it
in the history of NAME. A NAME that is not saved yet is saved.

With a command, put this in the host's config in place of the server's command.
With a URL, keep it running and give the host the URL that it prints.`,
		Example: `  patchbay tap files -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  patchbay tap tracker https://mcp.example.com/mcp --listen 127.0.0.1:8080`,
		Args:                  operands(-1, "NAME", "a URL, or a command after --"),
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			server := config.Server{Name: args[0], Transport: config.HTTP, URL: args[1], AllowCleartext: cleartext}
			if cmd.ArgsLenAtDash() == 1 && address == "" {
				server = config.Server{Name: args[0], Transport: config.Stdio, Command: args[1], Args: args[2:]}
			} else if len(args) > 2 || address == "" || cmd.ArgsLenAtDash() == 1 {
				return usageError(cmd, errors.New("give a command after --, or a URL and --listen"))
			}
			if err := errors.Join(config.CheckName(server.Name), server.Check()); err != nil {
				return usageError(cmd, err)
			}
			if server.Transport == config.Stdio {
				return a.tapCommand(options, server, args[1:])
			}
			return a.tapURL(cmd.Context(), options, server, address)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "", "for a URL, the loopback `ADDR` to serve on; port 0 picks a free one")
	cmd.Flags().BoolVar(&cleartext, "allow-cleartext", false, "let credentials go over http:// to another machine")
	cmd.Flags().StringVar(&options.Home, "data-folder", "", "record in the data folder `DIR`, whatever the host's environment says")
	return cmd
}

// tapCommand does not return once the server has run: the host must see the server's own end.
func (a *app) tapCommand(options core.Options, server config.Server, words []string) (err error) {
	var state *os.ProcessState
	a.tapping(options, server, func(recorder *tap.Recorder) { state, err = recorder.Run(words, a.in, os.Stdout, os.Stderr) })
	if err == nil {
		tap.ExitAs(state)
	}
	return err
}

func (a *app) tapURL(ctx context.Context, options core.Options, server config.Server, address string) error {
	target, err := platform.WebURL(server.URL)
	if err != nil {
		return err
	}
	listener, _, err := a.listen(ctx, address, target.EscapedPath())
	if err != nil {
		return err
	}
	defer listener.Close()
	a.tapping(options, server, func(recorder *tap.Recorder) {
		proxy, proxyErr := recorder.Proxy(server)
		if err = proxyErr; err == nil {
			err = demo.Serve(ctx, listener, demo.OnlyLocal(proxy.ServeHTTP))
		}
	})
	return err
}

func (a *app) tapping(options core.Options, server config.Server, use func(*tap.Recorder)) {
	if err := core.Tap(options, server, use); err != nil {
		a.notices.warn("the tap's recording is incomplete: " + err.Error())
	}
}
