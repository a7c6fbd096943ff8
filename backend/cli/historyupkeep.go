package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/datafolder"
	"patchbay/backend/store"
)

func newHistoryPinCommand(a *app, pinned bool) *cobra.Command {
	verb, short := "pin", "Keep calls when the history is pruned"
	if !pinned {
		verb, short = "unpin", "Let pinned calls be pruned again"
	}
	return &cobra.Command{
		Use:               verb + " ID...",
		Short:             short,
		Example:           "  patchbay history " + verb + " 12 14",
		Args:              operands(-1, "ID"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ids, err := callIDs(cmd, args)
			if err != nil {
				return err
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return c.History.Pin(ids, pinned) })
		},
	}
}

func newHistoryPruneCommand(a *app) *cobra.Command {
	var pruning store.Pruning
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune [SERVER] [--older-than AGE]",
		Short: "Delete history for good, and give the space back",
		Example: `  patchbay history prune --older-than 30d
  patchbay history prune demo --include-pinned
  patchbay history prune --older-than 0s --dry-run`,
		Args:              operands(1),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && pruning.Until == 0 || len(args) == 1 && args[0] == "" {
				return usageError(cmd, errors.New("say what to delete: a SERVER, --older-than, or both"))
			}
			options := core.Options{Reserve: datafolder.FreeReserve}
			if dryRun {
				options.Reserve = datafolder.KeepReserve
			}
			return a.withCore(cmd.Context(), options, func(c *core.Core) error {
				if len(args) == 1 {
					pruning.Server = historyName(c, args[0])
					a.noteUnknownServer(c, pruning.Server)
				}
				prune, report := c.History.Prune, "Calls deleted: %d. The store takes %.1f MB."
				if dryRun {
					prune, report = c.History.Prunable, "Calls that would be deleted: %d. The store takes %.1f MB."
				}
				count, err := prune(pruning)
				if err != nil {
					return err
				}
				size, err := c.History.Size()
				if err == nil {
					a.out.text(fmt.Sprintf(report, count, float64(size)/1e6))
				}
				return err
			})
		},
	}
	cmd.Flags().Var((*momentFlag)(&pruning.Until), "older-than", "only what is older than this `AGE` (12h, 30d) or date")
	cmd.Flags().BoolVar(&pruning.Pinned, "include-pinned", false, "delete pinned calls too")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "count the calls and show the size, and delete nothing")
	return cmd
}

// noteUnknownServer says so if a name is neither a server's nor in the history.
func (a *app) noteUnknownServer(c *core.Core, name string) {
	calls, err := c.History.Calls(store.Filter{Server: name, Limit: 1})
	if err == nil && len(calls) == 0 && !slices.Contains(c.Servers.Names(), name) {
		a.notices.printf(plain, "No server is called %s, and no calls are recorded for it%s", escapeLine(name), cmp.Or(c.Servers.Suggestion(name), "."))
	}
}

// momentFlag is a time in Unix milliseconds, given as an age or a date.
type momentFlag int64

func (m *momentFlag) Type() string   { return "time" }
func (m *momentFlag) String() string { return "" }

func (m *momentFlag) Set(text string) error {
	at, ok := parseMoment(text)
	if !ok {
		return errors.New("give an age such as 90m, 12h or 30d, or a date such as 2026-03-04 or 2026-03-04T15:00:00Z")
	}
	*m = momentFlag(max(1, at.UnixMilli())) // zero would mean no limit
	return nil
}

func parseMoment(text string) (time.Time, bool) {
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		days, err := strconv.ParseUint(count, 10, 16)
		return time.Now().AddDate(0, 0, -int(days)), err == nil
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, true
		}
	}
	age, err := time.ParseDuration(text)
	return time.Now().Add(-age), err == nil && age >= 0
}
