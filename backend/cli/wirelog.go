package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/store"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newWireCommand(a *app) *cobra.Command {
	var filter store.FrameFilter
	var as format
	cmd := &cobra.Command{
		Use:   "wire SERVER",
		Short: "Print a server's stored wire log, oldest first",
		Long: `Print the latest frames of all of a server's connections, failed ones too: messages,
HTTP headers, standard error and Patchbay's notes. It starts no server.

Each frame gets one line; --json has the whole of each.`,
		Example: `  patchbay wire demo --limit 20
  patchbay wire demo --search initialize --json`,
		Args:              operands(1, "SERVER"),
		ValidArgsFunction: completeServer,
		PreRunE:           func(cmd *cobra.Command, _ []string) error { return checkLimit(cmd, filter.Count) },
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			filter.Server = historyName(c, args[0])
			return a.listFrames(ctx, c, filter, as)
		}),
	}
	cmd.Flags().IntVar(&filter.Count, "limit", 100, "print the latest `N` frames")
	cmd.Flags().StringVar(&filter.Search, "search", "", "only frames with this `TEXT` in the method or the body")
	as.register(cmd)
	return cmd
}

func (a *app) listFrames(ctx context.Context, c *core.Core, filter store.FrameFilter, as format) error {
	rows, total, err := c.History.FrameRows(filter)
	if err == nil && total > len(rows) {
		filter.From = total - filter.Count
		rows, _, err = c.History.FrameRows(filter)
	}
	if err != nil {
		return err
	}
	if !as.wanted() {
		if len(rows) == 0 {
			a.notices.printf(plain, "No such frames are recorded.")
		}
		a.out.table([]string{"TIME", "", "KIND", "METHOD", "ID", "LATENCY", "SUMMARY"}, xslices.Map(rows, a.out.frameRow))
		return nil
	}
	frames := make([]string, len(rows))
	for i, row := range rows {
		body, err := c.Viewer.Bytes(ctx, viewer.Source{FrameID: row.ID})
		if err != nil {
			return err
		}
		row.Body = string(body)
		frames[i] = frameJSON(row.Frame)
	}
	return as.print(ctx, a.out, wire.Array(frames))
}

func (o *output) frameRow(row store.FrameRow) []string {
	latency := ""
	if row.Latency > 0 {
		latency = durationText(row.Latency)
	}
	return []string{
		row.At.Local().Format(time.DateTime + ".000"), arrows[row.Direction], string(row.Kind), row.Method, row.RPCID, latency,
		o.lastCell(row.Summary),
	}
}
