package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/converse"
	"patchbay/backend/core"
	"patchbay/backend/playground"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

type askFlags struct {
	via    connection
	as     format
	allow  []string
	only   []string
	system string
	limits converse.Limits
}

func newAskCommand(a *app) *cobra.Command {
	f := askFlags{via: connection{sampling: samplingFlags{isForChat: true}}}
	cmd := &cobra.Command{
		Use:   "ask SERVER PROMPT --model NAME",
		Short: "Have a model answer a prompt with a server's tools",
		Long: `Have a model answer a prompt with a server's tools. Its text goes to standard
output as it comes, and its calls, tokens and time to standard error. The chat
is kept, for 'patchbay chats' and the window. A PROMPT of - is standard input.

A terminal asks you before a tool that is not marked read-only is called, and
before the model answers a sampling request. With no terminal both are refused,
unless --allow or --allow-sampling says otherwise.

It exits with 1 if a limit ends the chat, or the reply is cut off or refused.`,
		Example: `  patchbay ask demo 'Which green teas are in stock?' --model local
  patchbay ask demo 'Order two of TEA-101 to Ghent' --model local --allow place_order
  patchbay ask demo - --model local --jq '.turns[].calls[].tool' < prompt.txt`,
		Args:              operands(2, "SERVER", "PROMPT"),
		ValidArgsFunction: completeServer,
		PreRunE:           func(cmd *cobra.Command, _ []string) error { return f.check(cmd) },
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx, prompt := cmd.Context(), args[1]
			if prompt == "-" {
				if prompt, err = readFile(ctx, "-", a.in, textfile.Decode); err != nil {
					return fmt.Errorf("the prompt: %w", err)
				}
			}
			return a.withServer(ctx, args[0], &f.via, func(c *core.Core, server servers.Ref) error { return a.ask(ctx, c, server, prompt, &f) })
		},
	}
	flags := cmd.Flags()
	registerModel(cmd, &f.via.sampling.model, "the `NAME` of a saved model")
	flags.Var((*listFlag)(&f.allow), "allow", "call the tools that match this `GLOB` unasked, though they may write; repeatable")
	flags.BoolVar(&f.via.sampling.isAllowed, "allow-sampling", false, "have the model answer the server's sampling requests unasked")
	flags.Var((*listFlag)(&f.only), "only", "give the model only the tools that match this `GLOB`; repeatable")
	flags.StringVar(&f.system, "system", "", "the `TEXT` of a system prompt, which goes before the server's instructions")
	flags.IntVar(&f.limits.Turns, "max-turns", converse.DefaultTurns, "stop after `N` replies of the model")
	flags.IntVar(&f.limits.Tokens, "max-tokens", converse.DefaultTokens, "stop once all turns together have taken `N` tokens, in and out")
	flags.IntVar(&f.limits.ReplyTokens, "max-reply-tokens", converse.DefaultReplyTokens, "cut one reply off at `N` tokens")
	f.via.registerAnswers(cmd)
	f.via.register(cmd)
	f.as.register(cmd)
	flags.Lookup("verbose").Usage = "show each request to the model and its reply as sent, and the server's standard error"
	return cmd
}

func (f *askFlags) check(cmd *cobra.Command) error {
	if f.via.sampling.model == "" {
		return usageError(cmd, errors.New("missing --model. 'patchbay model list' has the names"))
	}
	if min(f.limits.Turns, f.limits.Tokens, f.limits.ReplyTokens) < 1 {
		return usageError(cmd, errors.New("--max-turns, --max-tokens and --max-reply-tokens must be 1 or more"))
	}
	return nil
}

func (a *app) ask(ctx context.Context, c *core.Core, server servers.Ref, prompt string, f *askFlags) error {
	without, err := a.toolsLeftOut(ctx, c, server, f)
	if err != nil {
		return err
	}
	view := &askView{app: a, flags: f}
	setup := playground.Setup{
		Servers: []playground.ChosenServer{{Server: server.String(), Without: without}},
		Sides:   []playground.Side{{Model: f.via.sampling.model}}, System: f.system, Limits: f.limits,
	}
	face := playground.Face{Servers: []servers.Ref{server}, Allow: f.allow, OnDelta: view.delta, OnEntry: view.entry}
	if a.prompter != nil {
		face.Approve = a.approveCall
	}
	asked, err := c.Chats.Put(ctx, playground.Prompt{Setup: setup, Text: prompt}, face)
	if err != nil {
		return err
	}
	transcripts, err := asked.Run(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	turns := transcripts[0]
	view.sumUp(asked.ChatID, turns)
	if f.as.wanted() {
		if turns.Last().Failure != nil {
			f.as.filter = "" // as with any command's failure
		}
		if err := f.as.print(ctx, a.out, askJSON(asked.ChatID, turns)); err != nil {
			return err
		}
	}
	return f.verdict(turns.Last())
}

// toolsLeftOut connects first, so that a server that cannot be reached leaves no chat behind.
func (a *app) toolsLeftOut(ctx context.Context, c *core.Core, server servers.Ref, f *askFlags) (without []string, err error) {
	tools, err := c.Pool.List(ctx, server, registry.Tool)
	if err != nil {
		return nil, err
	}
	matchesNone := func(glob string) bool {
		return !slices.ContainsFunc(tools.Names(), func(name string) bool { return registry.MatchesAny([]string{glob}, name) })
	}
	if at := slices.IndexFunc(f.only, matchesNone); at >= 0 {
		return nil, fmt.Errorf("--only %q matches no tool", f.only[at])
	}
	if at := slices.IndexFunc(f.allow, matchesNone); at >= 0 {
		a.notices.warn(fmt.Sprintf("--allow %q matches no tool", f.allow[at]))
	}
	without = []string{}
	for _, name := range tools.Names() {
		if f.only != nil && !registry.MatchesAny(f.only, name) {
			without = append(without, name)
		}
	}
	return without, nil
}

func (a *app) approveCall(ctx context.Context, _ playground.Entry, offer *converse.Offer, call converse.Call) bool {
	a.prompter.discardTyped()
	effect := "is not marked read-only"
	if offer.Definition.Destructive {
		effect = "may change or delete data"
	}
	a.notices.printf(bold, "The model wants to call %s, which %s:", words(call.Tool), effect)
	a.notices.printf(plain, "  %s", cmp.Or(call.Asked.Arguments, "{}"))
	isAgreed, _ := a.prompter.agrees(ctx, "Call it?") // no answer is a no
	return isAgreed
}

// verdict is nil only if the model has answered.
func (f *askFlags) verdict(last converse.Turn) error {
	switch last.End {
	case converse.Answered:
		return nil
	case converse.Failed:
		return last.Failure
	case converse.TurnLimit:
		return fmt.Errorf("%w: it still wanted tools at --max-turns %d", errUnfinished, f.limits.Turns)
	case converse.TokenLimit:
		return fmt.Errorf("%w: it still wanted tools at --max-tokens %d", errUnfinished, f.limits.Tokens)
	case converse.CutOff:
		return fmt.Errorf("%w: its reply was cut off, at --max-reply-tokens %d or the end of its context", errUnfinished, f.limits.ReplyTokens)
	case converse.CutShort:
		return fmt.Errorf("%w: one of its calls got no answer, and may have run", errUnfinished)
	case converse.ServerChanged:
		return fmt.Errorf("%w: a server was edited or removed meanwhile", errUnfinished)
	case converse.Refused:
		return fmt.Errorf("%w: it or its provider refused to answer", errUnfinished)
	}
	return context.Canceled
}

func askJSON(chatID int64, turns converse.Transcript) string {
	id, failure := "null", ""
	if chatID > 0 {
		id = plainJSON(chatID)
	}
	last := turns.Last()
	if last.Failure != nil {
		failure = plainJSON(last.Failure)
	}
	return wire.Object(
		"chatId", id, "end", wire.Quote(string(last.End)), "text", wire.Quote(last.Reply.Message.Text),
		"usage", plainJSON(turns.Usage()), "turns", wire.Array(xslices.Map(turns, turnJSON)), "failure", failure,
	)
}
