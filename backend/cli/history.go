package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newHistoryCommand(a *app) *cobra.Command {
	var filter store.Filter
	var as format
	cmd := &cobra.Command{
		Use:   "history [SERVER]",
		Short: "List past calls, oldest first",
		Example: `  patchbay history demo --limit 10
  patchbay history --search 'kettle "out of stock"' --since 7d
  patchbay history --jq '.[] | select(.outcome != "ok").id'
  patchbay history show 12`,
		Args:              operands(1),
		ValidArgsFunction: completeServer,
		PreRunE:           func(cmd *cobra.Command, _ []string) error { return checkLimit(cmd, filter.Limit) },
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			if len(args) == 1 {
				filter.Server = historyName(c, args[0])
			}
			filter.Environment = a.environmentFlag
			if filter.Search != "" {
				c.History.Index(ctx)
			}
			return a.listCalls(ctx, c, filter, as)
		}),
	}
	cmd.Flags().IntVar(&filter.Limit, "limit", 50, "list the latest `N` calls")
	registerHistoryFilter(cmd, &filter)
	as.register(cmd)
	cmd.AddCommand(newHistoryPinCommand(a, true), newHistoryPinCommand(a, false), newHistoryPruneCommand(a))
	cmd.AddCommand(newHistoryShowCommand(a), newHistoryReplayCommand(a), newHistoryDiffCommand(a), newHistoryExportCommand(a), newHistoryOpenCommand(a))
	return cmd
}

func registerHistoryFilter(cmd *cobra.Command, filter *store.Filter) {
	flags := cmd.Flags()
	flags.StringVar(&filter.Search, "search", "", "only calls with every word of `TEXT` in their name, arguments or result")
	flags.StringVar(&filter.Name, "tool", "", "only calls of the tool, prompt or resource with this `NAME`")
	addChoice(cmd, (*string)(&filter.Outcome), "outcome", "only calls with this `OUTCOME`",
		[]string{"ok", "toolError", "rpcError", "failed", "cancelled", "interrupted", "queued", "running"})
	addChoice(cmd, (*string)(&filter.Source), "source", "only calls from this `SOURCE`", []string{"window", "cli", "flow", "model", "load", "fuzz", "app", "tap", "recording"})
	flags.Var((*momentFlag)(&filter.Since), "since", "only calls since this `TIME`: an age (12h, 30d) or a date")
	flags.Var((*momentFlag)(&filter.Until), "until", "only calls before this `TIME`")
	flags.BoolVar(&filter.Pinned, "pinned", false, "only pinned calls")
}

func checkLimit(cmd *cobra.Command, limit int) error {
	if limit < 1 {
		return usageError(cmd, errors.New("--limit must be 1 or more"))
	}
	return nil
}

// historyName returns the name that calls to the SERVER operand are recorded under.
func historyName(c *core.Core, operand string) string {
	if server := c.Servers.Called(operand); server.Origin == servers.InProject {
		return server.String()
	}
	// A removed server's name may read as a command, and be spelled differently as one.
	if calls, _ := c.History.Calls(store.Filter{Server: operand, Limit: 1}); len(calls) > 0 {
		return operand
	}
	if server, err := c.Servers.Find(operand, config.Server{}); err == nil {
		return server.String()
	}
	return operand
}

func (a *app) listCalls(ctx context.Context, c *core.Core, filter store.Filter, as format) error {
	calls, err := c.History.Calls(filter)
	if err != nil {
		return err
	}
	slices.Reverse(calls)
	if as.wanted() {
		return as.print(ctx, a.out, wire.Array(xslices.Map(calls, func(call wire.Call) string { return callJSON(call) })))
	}
	if narrowed := filter != (store.Filter{Server: filter.Server, Limit: filter.Limit}); len(calls) == 0 && narrowed {
		a.notices.printf(plain, "No calls match.")
	} else if len(calls) == 0 && filter.Server != "" {
		a.notices.printf(plain, "No calls are recorded for %s%s", escapeLine(filter.Server), cmp.Or(c.Servers.Suggestion(filter.Server), "."))
	} else if len(calls) == 0 {
		a.notices.printf(plain, "No calls are recorded.")
	}
	a.out.table(callHeader, xslices.Map(calls, callRow))
	return nil
}

var callHeader = []string{"ID", "STARTED", "SERVER", "NAME", "OUTCOME", "TIME"}

func callRow(call wire.Call) []string {
	name := cmp.Or(call.Name, call.Method)
	if call.IsLoad() {
		name += " (load test)"
	}
	outcome := string(call.Outcome)
	if call.Declined {
		outcome = "declined"
	}
	if call.Invalid() {
		outcome += ", invalid"
	}
	took := "-" // it was interrupted, has yet to end, or was never sent
	if call.Duration > 0 {
		took = durationText(call.Duration)
	}
	server := call.Server
	if call.Environment != "" {
		server += " in " + call.Environment
	}
	return []string{
		strconv.FormatInt(call.ID, 10), call.StartedAt.Local().Format(time.DateTime), server, name,
		outcome, took,
	}
}

// callJSON takes more members as wire.Object does.
func callJSON(call wire.Call, more ...string) string {
	if call.Environment != "" {
		more = append([]string{"environment", wire.Quote(call.Environment)}, more...)
	}
	if call.Flaws != nil {
		flaws, _ := json.Marshal(call.Flaws) // strings always encode
		more = append([]string{"flaws", string(flaws)}, more...)
	}
	return wire.Object(append([]string{
		"id", strconv.FormatInt(call.ID, 10), "server", wire.Quote(call.Server), "method", wire.Quote(call.Method),
		"name", wire.Quote(call.Name), "outcome", wire.Quote(string(call.Outcome)), "startedAt", timeJSON(call.StartedAt),
		"durationMs", millisecondsJSON(call.Duration), "source", wire.Quote(string(call.Source)), "pinned", strconv.FormatBool(call.Pinned),
	}, more...)...)
}

func durationText(duration time.Duration) string {
	return duration.Round(time.Millisecond / 10).String()
}

func millisecondsJSON(duration time.Duration) string {
	return strconv.FormatFloat(float64(duration.Microseconds())/1000, 'f', -1, 64)
}

// timeJSON has a fixed width and zone, so times sort as text.
func timeJSON(at time.Time) string {
	return wire.Quote(at.UTC().Format("2006-01-02T15:04:05.000Z"))
}
