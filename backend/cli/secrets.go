package cli

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newSecretsCommand(a *app) *cobra.Command {
	var as format
	names := map[store.Mark]*listFlag{store.Hidden: {}, store.Plain: {}, store.Auto: {}}
	cmd := &cobra.Command{
		Use:   "secrets SERVER [TOOL]",
		Short: "List or change the names that are marked secret or plain",
		Long: `Patchbay masks what it takes for a credential. Where it is wrong, mark the name.
A mark holds for one tool, prompt or template, and also changes its past calls.
The TOOL '' stands for the server's resources and its other requests.`,
		Example: `  patchbay secrets shop
  patchbay secrets shop log_in --secret answer
  patchbay secrets shop get_cart --plain cart_token`,
		Args:              operands(2, "SERVER"),
		ValidArgsFunction: completeNamed(registry.Tool),
		RunE: func(cmd *cobra.Command, args []string) error {
			changes := cmd.Flags().Changed("secret") || cmd.Flags().Changed("plain") || cmd.Flags().Changed("auto")
			if changes && len(args) < 2 {
				return usageError(cmd, errors.New("name the TOOL to mark it for"))
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error {
				server := c.Servers.Named(historyName(c, args[0]))
				if err := c.History.CheckRecorded(server.String()); err != nil {
					return withSuggestion(c, err, args[0])
				}
				if changes {
					if err := a.setMarks(cmd.Context(), c, server, args[1], names); err != nil {
						return err
					}
				}
				return a.listMarks(cmd.Context(), c, server, args[1:], as)
			})
		},
	}
	cmd.Flags().Var(names[store.Hidden], "secret", "always mask the argument or the result's member with this `NAME`; repeatable")
	cmd.Flags().Var(names[store.Plain], "plain", "never mask the argument or the result's member with this `NAME`; repeatable")
	cmd.Flags().Var(names[store.Auto], "auto", "take the mark off this `NAME`; repeatable")
	as.register(cmd)
	return cmd
}

func (a *app) setMarks(ctx context.Context, c *core.Core, server servers.Ref, tool string, names map[store.Mark]*listFlag) error {
	tools, err := c.Pool.Catalog(server, registry.Tool)
	if err != nil {
		return err
	}
	tool = c.Generate.OwnName(server, tools, tool)
	isListed := func(kind registry.Kind) bool {
		_, err := c.Pool.Definition(server, kind, tool)
		return err == nil
	}
	if tool != "" && len(tools.Definitions) > 0 && !slices.ContainsFunc(registry.Kinds, isListed) {
		a.notices.warn(server.String() + " is not known to list " + tool)
	}
	// Secret comes last, so that it wins for a name that is given twice.
	for _, mark := range []store.Mark{store.Auto, store.Plain, store.Hidden} {
		for _, name := range *names[mark] {
			changed, err := c.Marks.Set(ctx, server, tool, name, mark)
			if err != nil {
				return err
			}
			a.notices.printf(dim, "%s is now %s. Past calls changed: %d.", name, mark, changed)
		}
	}
	return nil
}

func (a *app) listMarks(ctx context.Context, c *core.Core, server servers.Ref, only []string, as format) error {
	byTool, err := c.Marks.All(server.String())
	if err != nil {
		return err
	}
	tools, _ := c.Pool.Catalog(server, registry.Tool) // with none, a tool goes by its own name
	var rows [][]string
	for _, tool := range slices.Sorted(maps.Keys(byTool)) {
		for _, name := range slices.Sorted(maps.Keys(byTool[tool])) {
			if len(only) == 0 || tool == c.Generate.OwnName(server, tools, only[0]) {
				rows = append(rows, []string{tool, name, string(byTool[tool][name])})
			}
		}
	}
	if as.wanted() {
		return as.print(ctx, a.out, wire.Array(xslices.Map(rows, func(row []string) string {
			return wire.Object("tool", wire.Quote(row[0]), "name", wire.Quote(row[1]), "mark", wire.Quote(row[2]))
		})))
	}
	if len(rows) == 0 {
		a.notices.printf(dim, "No name is marked.")
	}
	a.out.table([]string{"TOOL", "NAME", "MARK"}, rows)
	return nil
}

// noteHidden says what a past call hides, and what can be done about it.
func (a *app) noteHidden(c *core.Core, call wire.Call, revealed bool) {
	hidden, _ := c.Marks.Hidden(call.ID) // the call itself has been read
	var kept, lost []string
	for _, value := range hidden {
		if value.Kept {
			kept = append(kept, value.Name)
		} else {
			lost = append(lost, value.Name)
		}
	}
	_ = a.out.flush() // Main reports a failure
	if kept != nil && !revealed {
		a.notices.printf(dim, "Hidden: %s. --reveal shows the values, and 'patchbay secrets' marks a name plain.", strings.Join(slices.Compact(kept), ", "))
	}
	if lost != nil {
		a.notices.printf(dim, "Hidden, and not kept for want of a keyring or a passphrase: %s.", strings.Join(slices.Compact(lost), ", "))
	}
}
