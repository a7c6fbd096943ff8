package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"patchbay/backend/converse"
	"patchbay/backend/core"
	"patchbay/backend/playground"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newChatsShowCommand(a *app) *cobra.Command {
	var as format
	var verbose bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a chat's prompts, replies and calls",
		Example: `  patchbay chats show 3
  patchbay chats show 3 --jq '.entries[].calls[]?.args'`,
		Args:              operands(1, "ID"),
		ValidArgsFunction: completeChats,
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			return a.showChat(ctx, c, args[0], as, verbose)
		}),
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "also print each request to the model and its reply, as sent")
	as.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("verbose", "json")
	cmd.MarkFlagsMutuallyExclusive("verbose", "jq")
	return cmd
}

func (a *app) showChat(ctx context.Context, c *core.Core, operand string, as format, verbose bool) error {
	chat, err := findChat(c, operand)
	if err != nil {
		return err
	}
	entries, err := c.Chats.Entries(chat.ID, 0)
	if err != nil {
		return err
	}
	if as.wanted() {
		whole := wire.Set(chatJSON(chat), "system", wire.Quote(chat.Setup.System))
		return as.print(ctx, a.out, wire.Set(whole, "entries", wire.Array(xslices.Map(entries, chatEntryJSON))))
	}
	if chat.Setup.System != "" {
		a.out.text("system: " + withMargin(chat.Setup.System))
	}
	for _, entry := range entries {
		if entry.Turn == nil {
			a.out.text("user: " + withMargin(entry.Prompt))
			continue
		}
		if verbose {
			// A turn that failed before its request has none.
			if exchange, err := c.Chats.Exchange(chat.ID, entry.ID); err == nil {
				a.out.text(exchangeText(exchange))
			}
		}
		speaker := entry.Model
		if len(chat.Setup.Sides) > 1 {
			speaker = fmt.Sprintf("%s, side %d", entry.Model, entry.Side+1)
		}
		a.out.turn(speaker, *entry.Turn)
	}
	return nil
}

func (o *output) turn(speaker string, turn converse.Turn) {
	reply := turn.Reply
	heading := fmt.Sprintf("%s (%s, %s):", speaker, usageText(reply.Usage), millisecondsText(reply.Ms))
	if reply.Message.Text != "" {
		heading += " " + withMargin(reply.Message.Text)
	}
	o.text(heading)
	for _, call := range turn.Calls {
		o.text("  " + callText(call, math.MaxInt16))
		o.text("  " + outcomeText(call))
	}
	if turn.Failure != nil {
		o.text("  failed: " + withMargin(turn.Failure.Message))
	} else if turn.End != "" && turn.End != converse.Answered {
		o.text("  ended: " + string(turn.End))
	}
}

func chatEntryJSON(entry playground.Entry) string {
	if entry.Turn == nil {
		return wire.Object("prompt", wire.Quote(entry.Prompt))
	}
	return wire.Set(turnJSON(*entry.Turn), "side", plainJSON(entry.Side))
}

func turnJSON(turn converse.Turn) string {
	var end, failure string
	if turn.End != "" {
		end = wire.Quote(string(turn.End))
	}
	if turn.Failure != nil {
		failure = plainJSON(turn.Failure)
	}
	reply := turn.Reply
	return wire.Object(
		"model", wire.Quote(reply.Model), "text", wire.Quote(reply.Message.Text), "reasoning", wire.Quote(reply.Message.Reasoning),
		"calls", wire.Array(xslices.Map(turn.Calls, modelCallJSON)), "usage", plainJSON(reply.Usage), "durationMs", plainJSON(reply.Ms),
		"end", end, "failure", failure,
	)
}

// modelCallJSON has the arguments as the model wrote them, or as a string if they are no JSON.
func modelCallJSON(call converse.Call) string {
	args := wire.Quote(call.Asked.Arguments)
	if call.Asked.Arguments == "" {
		args = "{}"
	} else if wire.CheckJSON(call.Asked.Arguments) == nil {
		args = wire.OneLine(call.Asked.Arguments)
	}
	id := "null"
	if call.CallID > 0 {
		id = plainJSON(call.CallID)
	}
	return wire.Object(
		"server", wire.Quote(call.Server), "tool", wire.Quote(call.Tool), "args", args,
		"outcome", wire.Quote(string(call.State)), "result", wire.Quote(call.Told), "callId", id,
	)
}
