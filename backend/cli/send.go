package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/pool"
)

func newSendCommand(a *app) *cobra.Command {
	var o invocation
	var raw bool
	cmd := &cobra.Command{
		Use:   "send SERVER (METHOD [PARAMS] | TEXT --raw)",
		Short: "Send any request or notification, and print the result",
		Long: `Send any method after the handshake, and print its result as JSON. A method that
starts with notifications/ is sent as a notification, and prints nothing.

PARAMS is JSON, @FILE, or - for standard input. With --raw the text, given in the
same ways, is the whole frame: a message, a batch, or something malformed.`,
		Example: `  patchbay send demo tools/list
  patchbay send demo resources/read '{"uri":"shop://kettle"}'
  patchbay send demo --protocol 2025-11-25 --raw '{"jsonrpc":"2.0","id":"a","method":"ping"}'`,
		Args:              operands(3, "SERVER", "METHOD"),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			switch o.request.Method = args[1]; {
			case raw && len(args) > 2:
				err = usageError(cmd, errors.New("--raw takes the whole frame as one argument"))
			case raw:
				o.request.Method = pool.RawMethod
				o.request.Arguments, err = readText(ctx, "--raw", args[1], a.in)
			case len(args) > 2:
				o.request.Arguments, err = readJSON(ctx, "PARAMS", args[2], a.in)
			}
			if err != nil {
				return err
			}
			return a.invoke(cmd, args[0], &o, func(c *core.Core) error { return a.performLast(ctx, c, &o, printJSON) })
		},
	}
	cmd.Flags().BoolVar(&raw, "raw", false, "send the text as the whole frame, valid or not")
	o.register(cmd)
	o.registerTask(cmd)
	cmd.MarkFlagsMutuallyExclusive("raw", "meta")
	cmd.MarkFlagsMutuallyExclusive("raw", "task")
	return cmd
}
