package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/load"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newHistoryShowCommand(a *app) *cobra.Command {
	var as format
	var reveal bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a past call with all its frames",
		Example: `  patchbay history show 12
  patchbay history show 12 --reveal
  patchbay history show 12 --jq '.frames[] | select(.kind == "result").message.result'`,
		Args:              operands(1, "ID"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ids, err := callIDs(cmd, args)
			if err != nil {
				return err
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return a.showCall(cmd.Context(), c, ids[0], as, reveal) })
		},
	}
	as.register(cmd)
	cmd.Flags().BoolVar(&reveal, "reveal", false, "print the secrets that were kept in place of their masks")
	return cmd
}

var arrows = map[wire.Direction]string{wire.Out: "->", wire.In: "<-", "": "  "}

func (a *app) showCall(ctx context.Context, c *core.Core, id int64, as format, reveal bool) error {
	call, err := c.Pool.Call(id)
	if err != nil {
		return err
	}
	frames, err := c.History.CallFrames(id)
	if err != nil {
		return err
	}
	if reveal {
		revealed, err := c.Marks.Reveal(ctx, id)
		if err != nil {
			return err
		}
		call.Name, call.Arguments, call.Meta = revealed.In(call.Name), revealed.In(call.Arguments), revealed.In(call.Meta)
		for i := range frames {
			frames[i].Body = revealed.In(frames[i].Body)
		}
	}
	if reveal || !as.wanted() {
		defer a.noteHidden(c, call.Call, reveal)
	}
	var stderr []string
	if call.WentWrong() {
		if stderr, err = c.Pool.Stderr(id); err != nil {
			return err
		}
	}
	report := load.ReportOf(call.Reply)
	if report != nil {
		frames = nil // the only one is the report
	}
	if as.wanted() {
		var failure []byte
		if call.Failure != nil {
			failure, _ = json.Marshal(call.Failure) // texts, numbers and flags always encode
		}
		return as.print(ctx, a.out, callJSON(call.Call, "failure", string(failure), "stderr", linesJSON(stderr), "load", loadJSON(0, report), "frames", wire.Array(xslices.Map(frames, frameJSON))))
	}
	a.out.table(callHeader, [][]string{callRow(call.Call)})
	if call.Failure != nil {
		a.out.text("\n" + call.Failure.Message + "\n" + failureDetails(call.Failure))
	}
	for _, flaw := range call.Flaws {
		a.out.text(fmt.Sprintf("\n%s: %s", flaw.Rule, escapeLine(flaw.Message)))
	}
	if len(stderr) > 0 {
		a.out.text("\nThe server's stderr meanwhile:\n  " + strings.Join(stderr, "\n  "))
	}
	if report != nil {
		a.out.text(fmt.Sprintf("\n%-13s%s\n%s", "arguments", wire.OneLine(call.Arguments), loadText(report)))
	}
	for _, frame := range frames {
		a.out.text(fmt.Sprintf("\n%s %s %s", frame.At.Local().Format("15:04:05.000"), arrows[frame.Direction], words(string(frame.Kind), frame.Method)))
		a.out.text(frame.Body)
	}
	return nil
}

// linesJSON is "" for none, which leaves the member out.
func linesJSON(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return wire.Array(xslices.Map(lines, wire.Quote))
}

func frameJSON(frame wire.Frame) string {
	key, body := "message", frame.Body
	isMessage := slices.Contains([]wire.Kind{wire.Request, wire.Notification, wire.Result, wire.Error}, frame.Kind)
	// Masking a secret that holds quotes or brackets can leave text that is no longer JSON.
	if !isMessage || wire.CheckJSON(body) != nil {
		key, body = "text", wire.Quote(body)
	}
	var callID, latency string
	if frame.CallID != 0 {
		callID = strconv.FormatInt(frame.CallID, 10)
	}
	if frame.Latency > 0 {
		latency = millisecondsJSON(frame.Latency)
	}
	return wire.Object(
		"at", timeJSON(frame.At), "direction", wire.Quote(string(frame.Direction)), "kind", wire.Quote(string(frame.Kind)),
		"method", wire.Quote(frame.Method), "callId", callID, "latencyMs", latency, key, body,
	)
}
