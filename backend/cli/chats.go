package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/playground"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newChatsCommand(a *app) *cobra.Command {
	var as format
	var limit int
	cmd := &cobra.Command{
		Use:   "chats [SEARCH]",
		Short: "List past chats with a model, oldest first",
		Long:  "List the latest chats, oldest first. With SEARCH, only those that have each of its words.",
		Example: `  patchbay chats
  patchbay chats 'green tea'
  patchbay chats show 3`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args:              cobra.ArbitraryArgs,
		PreRunE:           func(cmd *cobra.Command, _ []string) error { return checkLimit(cmd, limit) },
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			return a.listChats(ctx, c, strings.Join(args, " "), limit, as)
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", 50, "list the latest `N` chats")
	as.register(cmd)
	cmd.AddCommand(newChatsShowCommand(a), &cobra.Command{
		Use:               "remove ID...",
		Short:             "Delete chats, keeping their calls in the history",
		Example:           "  patchbay chats remove 3 4",
		Args:              operands(-1, "ID"),
		ValidArgsFunction: completeChats,
		RunE:              a.onCore(removeChats),
	})
	return cmd
}

func (a *app) listChats(ctx context.Context, c *core.Core, search string, limit int, as format) error {
	chats, err := c.Chats.Find(search, limit)
	if err != nil {
		return err
	}
	slices.Reverse(chats)
	switch {
	case as.wanted():
		return as.print(ctx, a.out, wire.Array(xslices.Map(chats, chatJSON)))
	case len(chats) == 0 && search != "":
		a.notices.printf(plain, "No chats match.")
	case len(chats) == 0:
		a.notices.printf(plain, "No chats are kept. Start one with 'patchbay ask'.")
	}
	a.out.table([]string{"ID", "UPDATED", "MODEL", "SERVER", "PROMPT"}, xslices.Map(chats, func(chat playground.Chat) []string {
		return []string{
			strconv.FormatInt(chat.ID, 10), chat.UpdatedAt.Local().Format(time.DateTime),
			strings.Join(modelsOf(chat), ", "), strings.Join(serversOf(chat), ", "), a.out.lastCell(chat.Title),
		}
	}))
	return nil
}

// removeChats finds them all first, so that a wrong id deletes nothing.
func removeChats(_ context.Context, c *core.Core, args []string) error {
	var ids []int64
	for _, operand := range args {
		chat, err := findChat(c, operand)
		if err != nil {
			return err
		}
		ids = append(ids, chat.ID)
	}
	for _, id := range xslices.Unique(ids) {
		if err := c.Chats.Remove(id); err != nil {
			return err
		}
	}
	return nil
}

func findChat(c *core.Core, operand string) (playground.Chat, error) {
	id, err := strconv.ParseInt(operand, 10, 64)
	if err != nil {
		return playground.Chat{}, fmt.Errorf("%q is not an ID; 'patchbay chats' lists them", operand)
	}
	return c.Chats.Chat(id)
}

func completeChats(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(typed, func(c *core.Core) []candidate {
		chats, _ := c.Chats.Find("", 50)
		return xslices.Map(chats, func(chat playground.Chat) candidate { return candidate{strconv.FormatInt(chat.ID, 10), chat.Title} })
	}), cobra.ShellCompDirectiveNoFileComp
}

func modelsOf(chat playground.Chat) []string {
	return xslices.Map(chat.Setup.Sides, func(side playground.Side) string { return side.Model })
}

func serversOf(chat playground.Chat) []string {
	return xslices.Map(chat.Setup.Servers, func(chosen playground.ChosenServer) string { return chosen.Server })
}

func chatJSON(chat playground.Chat) string {
	return wire.Object(
		"id", plainJSON(chat.ID), "title", wire.Quote(chat.Title), "updatedAt", timeJSON(chat.UpdatedAt),
		"models", linesJSON(modelsOf(chat)), "servers", linesJSON(serversOf(chat)),
	)
}
