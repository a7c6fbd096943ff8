package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"patchbay/backend/core"
	"patchbay/backend/describe"
	"patchbay/backend/manual"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newDescribeCommand(a *app) *cobra.Command {
	var via connection
	var as format
	cmd := &cobra.Command{
		Use:   "describe SERVER [TOOL]",
		Short: "Print a tool's signature, description and an example",
		Long: `Print a tool's signature, annotations, whole description, arguments and output,
and a command that calls it with example arguments. With no TOOL, all of them.
It calls no tool.`,
		Example: `  patchbay describe demo place_order
  patchbay describe demo --jq '.tools[].signature'
  patchbay describe demo search_products --jq .example | sh`,
		Args: operands(2, "SERVER"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 1 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return completeNamed(registry.Tool)(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			route := describe.Route{Operand: args[0], Flags: typedFlags(cmd, a.args, "json", "jq", "verbose")}
			return a.withServer(cmd.Context(), args[0], &via, func(c *core.Core, server servers.Ref) error {
				return a.describe(cmd.Context(), c, server, strings.Join(args[1:], ""), route, as)
			})
		},
	}
	via.register(cmd)
	as.register(cmd)
	return cmd
}

// typedFlags returns the flags of a command line with their values as typed, which a parsed flag no longer has.
func typedFlags(cmd *cobra.Command, args []string, except ...string) (words []string) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(cmd.Flags())
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error { // they have been parsed once
		switch {
		case slices.Contains(except, flag.Name):
		case flag.NoOptDefVal == "":
			words = append(words, "--"+flag.Name+"="+value)
		case flag.Value.String() == flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		}
		return nil
	})
	return words
}

func (a *app) describe(ctx context.Context, c *core.Core, server servers.Ref, name string, route describe.Route, as format) error {
	tools, err := c.Pool.List(ctx, server, registry.Tool)
	if err != nil {
		return err
	}
	defer a.hangUp(c, server)()
	if name != "" {
		name = c.Generate.OwnName(server, tools, name)
	}
	entries, err := c.Describe.Tools(server, tools, name, route)
	if err != nil {
		return err
	}
	a.warnOfProblems(xslices.Map(entries, func(entry manual.Entry) *registry.Definition { return entry.Definition }))
	if len(entries) > 0 && wire.MaskPattern.MatchString(entries[0].Command) {
		a.notices.warn("the example has a mask in place of a secret. For one that runs as it is, save the server or use a ${VAR} reference")
	}
	switch {
	case as.wanted() && name != "":
		return as.print(ctx, a.out, entries[0].JSON())
	case as.wanted():
		return as.print(ctx, a.out, wire.Object("tools", wire.Array(xslices.Map(entries, manual.Entry.JSON))))
	case len(entries) == 0:
		a.notices.printf(plain, "The server lists no tools.")
	default:
		a.out.text(strings.Join(xslices.Map(entries, manual.Entry.Text), "\n\n"))
	}
	return nil
}
