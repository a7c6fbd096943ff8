package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/diff"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func callIDs(cmd *cobra.Command, args []string) (ids []int64, err error) {
	for _, arg := range args {
		id, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return nil, usageError(cmd, fmt.Errorf("%q is not an ID; 'patchbay history' lists them", arg))
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func newHistoryReplayCommand(a *app) *cobra.Command {
	var o invocation
	var server string
	cmd := &cobra.Command{
		Use:   "replay ID",
		Short: "Make a past call again, and print its result",
		Example: `  patchbay history replay 12
  patchbay history replay 12 --server staging
  patchbay history replay 12 --args '{"category":"black"}'`,
		Args:              operands(1, "ID"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ids, err := callIDs(cmd, args)
			if err != nil {
				return err
			}
			for flag, text := range map[string]*string{"args": &o.request.Arguments, "meta": &o.request.Meta} {
				if cmd.Flags().Changed(flag) {
					if *text, err = readJSON(cmd.Context(), "--"+flag, *text, a.in); err != nil {
						return err
					}
				}
			}
			return a.withServers(cmd.Context(), &o.via, func(c *core.Core, settings config.Server) error {
				return a.replay(cmd, c, ids[0], server, settings, &o)
			})
		},
	}
	cmd.Flags().Var((*filledFlag)(&server), "server", "send it to this `SERVER` instead")
	o.register(cmd)
	o.registerArgs(cmd)
	return cmd
}

func (a *app) replay(cmd *cobra.Command, c *core.Core, id int64, server string, settings config.Server, o *invocation) error {
	replay, err := c.History.Replay(cmd.Context(), id)
	if err != nil {
		return err
	}
	request := replay.Request
	if server == "" && !replay.Reachable {
		return fmt.Errorf("call %d went to %q, which is not a saved server: say where to send it with --server", id, request.Server)
	}
	if server == "" && replay.Inherited {
		return fmt.Errorf("call %d holds a secret, and went to an earlier %q that was removed: say where to send it with --server", id, request.Server)
	}
	target, err := a.useServer(cmd.Context(), c, cmp.Or(server, request.Server), settings)
	if err != nil {
		return err
	}
	if err := c.History.CheckServer(id, target); err != nil && server == "" {
		return fmt.Errorf("%w: repeat its settings or its -e, or say where to send it with --server", err)
	}
	request.Arguments, request.Meta = cmp.Or(o.request.Arguments, request.Arguments), cmp.Or(o.request.Meta, request.Meta)
	if replay.Caveat != "" && o.request.Arguments == "" {
		a.notices.printf(plain, "%s", replay.Caveat)
	}
	if replay.OfLoad {
		a.notices.printf(dim, "%d was a load test. This makes its call once; 'patchbay load' makes many.", id)
	}
	result, err := a.perform(cmd.Context(), c, target, request)
	if err != nil {
		return err
	}
	show := printContent
	if request.Name == "" {
		show = printJSON
	}
	if stored := result.ID > 0; stored && !replay.OfLoad && !o.via.noHistory && !o.as.wanted() {
		a.notices.printf(dim, "To compare the two runs: patchbay history diff %d %d", id, result.ID)
	}
	return a.printReply(cmd.Context(), result, o.as, show)
}

func newHistoryDiffCommand(a *app) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use:   "diff ID ID",
		Short: "Print how the arguments and results of two calls differ",
		Example: `  patchbay history diff 12 15
  patchbay history diff 12 15 --jq 'map(select(.part == "result")) | length'`,
		Args:              operands(2, "ID", "the second ID"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ids, err := callIDs(cmd, args)
			if err != nil {
				return err
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return a.printDiff(cmd.Context(), c, ids[0], ids[1], as) })
		},
	}
	as.register(cmd)
	return cmd
}

func (a *app) printDiff(ctx context.Context, c *core.Core, before, after int64, as format) error {
	changes, err := c.History.Diff(before, after)
	switch {
	case err != nil:
		return err
	case as.wanted():
		return as.print(ctx, a.out, wire.Array(xslices.Map(changes, changeJSON)))
	case len(changes) == 0:
		a.notices.printf(plain, "The calls do not differ.")
	}
	for _, change := range changes {
		a.out.printChange(change)
	}
	return nil
}

func (o *output) printChange(change diff.Change) {
	heading := change.Part + " " + change.Path
	if change.Line > 0 {
		heading += ", line " + strconv.Itoa(change.Line)
		if needsQuotes(change) {
			change.Before, change.After = strconv.Quote(change.Before), strconv.Quote(change.After)
		}
	} else {
		change.Before, change.After = wire.OneLine(change.Before), wire.OneLine(change.After)
	}
	o.text(heading)
	if change.Kind != diff.Added {
		o.text("- " + change.Before)
	}
	if change.Kind != diff.Removed {
		o.text("+ " + change.After)
	}
}

// needsQuotes reports whether a line has changed in a way that its bare text may not show.
func needsQuotes(change diff.Change) bool {
	unseen := func(r rune) bool { return r != '\t' && !strconv.IsPrint(r) }
	onlySpacing := slices.Equal(strings.Fields(change.Before), strings.Fields(change.After))
	return onlySpacing || strings.ContainsFunc(change.Before+change.After, unseen)
}

func changeJSON(change diff.Change) string {
	line, before, after := "", change.Before, change.After
	if change.Line > 0 {
		line = strconv.Itoa(change.Line)
		if change.Kind != diff.Added {
			before = wire.Quote(before)
		}
		if change.Kind != diff.Removed {
			after = wire.Quote(after)
		}
	}
	return wire.Object("part", wire.Quote(change.Part), "path", wire.Quote(change.Path), "line", line,
		"kind", wire.Quote(string(change.Kind)), "before", before, "after", after)
}
