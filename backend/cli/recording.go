package cli

import (
	"context"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/demo"
	"patchbay/backend/mock"
	"patchbay/backend/recording"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newHistoryExportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "export [SERVER]",
		Short:             "Print past calls as a recording, with secrets masked",
		Example:           "  patchbay history export demo > demo.jsonl",
		Args:              operands(1),
		ValidArgsFunction: completeServer,
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			server := ""
			if len(args) == 1 {
				server = historyName(c, args[0])
			}
			if _, err := c.History.Export(ctx, textWriter{a.out}, server); a.out.stillRead() {
				return err
			}
			return nil
		}),
	}
}

// textWriter takes whole lines, which a terminal gets escaped.
type textWriter struct{ out *output }

func (w textWriter) Write(line []byte) (int, error) {
	w.out.text(string(line))
	return len(line), w.out.w.Flush()
}

func newHistoryOpenCommand(a *app) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use:     "open FILE",
		Short:   "Add the calls of a recording to the history, and list them",
		Example: "  patchbay history open bug.jsonl",
		Args:    operands(1, "FILE"),
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			calls, err := c.History.OpenRecording(args[0])
			if err != nil {
				return err
			} else if as.wanted() {
				return as.print(ctx, a.out, wire.Array(xslices.Map(calls, func(call wire.Call) string { return callJSON(call) })))
			}
			a.out.table(callHeader, xslices.Map(calls, callRow))
			return nil
		}),
	}
	as.register(cmd)
	return cmd
}

func newMockCommand(a *app) *cobra.Command {
	var address, server string
	cmd := &cobra.Command{
		Use:   "mock FILE",
		Short: "Serve a recording as an MCP server",
		Long: `Serve a recording, on standard input and output or over HTTP. A call gets the
recorded result for the same arguments, or an error that names the nearest call.`,
		Example: `  patchbay history export demo > demo.jsonl
  patchbay tools "patchbay mock demo.jsonl"
  patchbay mock demo.jsonl --listen 127.0.0.1:8080`,
		Args: operands(1, "FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			recorded, err := recording.ReadFile(args[0])
			if err != nil {
				return err
			}
			m, err := mock.New(recorded, server)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("listen") {
				return a.mockOnStdio(cmd, m)
			}
			listener, _, err := a.listen(cmd.Context(), address, "/mcp")
			if err != nil {
				return err
			}
			return demo.Serve(cmd.Context(), listener, demo.OnlyLocal(m.ServeHTTP))
		},
	}
	cmd.Flags().StringVar(&address, "listen", "", "serve Streamable HTTP on this loopback `ADDR` and print the URL; port 0 picks a free one")
	cmd.Flags().Var((*filledFlag)(&server), "server", "the `NAME` of the server to play, if the recording has several")
	return cmd
}

func (a *app) mockOnStdio(cmd *cobra.Command, m *mock.Mock) error {
	if a.prompter != nil {
		a.notices.printf(dim, "Waiting for an MCP client on standard input.")
	}
	// A read cannot be interrupted, so the lines cross a channel and only this goroutine writes.
	replies, ended := make(lineChannel), make(chan error, 1)
	go func() { ended <- m.ServeLines(a.in, replies) }()
	for a.out.stillRead() {
		select {
		case reply := <-replies:
			a.out.text(reply)
		case err := <-ended:
			return err
		case <-cmd.Context().Done():
			return nil
		}
	}
	return nil
}

type lineChannel chan string

func (c lineChannel) Write(line []byte) (int, error) {
	c <- string(line)
	return len(line), nil
}
