package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const descriptionWidth = 80

// listing is a command that prints what a server lists.
type listing struct {
	name, short, example string
	kinds                []registry.Kind
	header               []string // of the columns before the description
	detail               func(*registry.Definition) string
}

var listings = []listing{{
	name: "tools", short: "List a server's tools",
	example: `  patchbay tools demo
  patchbay tools demo --only '*_order'
  patchbay tools demo --tokens
  patchbay tools "node server.js" --json
  patchbay tools demo --jq '.tools[] | select(.name == "place_order").inputSchema'`,
	kinds: []registry.Kind{registry.Tool}, header: []string{"NAME", "EFFECT", "FULL NAME"}, detail: effect,
}, {
	name: "resources", short: "List a server's resources and resource templates",
	example: `  patchbay resources demo
  patchbay resources demo --jq '.resourceTemplates[].uriTemplate'`,
	kinds: []registry.Kind{registry.Resource, registry.Template}, header: []string{"URI", "TYPE"}, detail: mediaType,
}, {
	name: "prompts", short: "List a server's prompts",
	example: `  patchbay prompts demo
  patchbay prompts demo --jq '.prompts[].arguments'`,
	kinds: []registry.Kind{registry.Prompt}, header: []string{"NAME", "ARGUMENTS"}, detail: argumentNames,
}}

func newListCommand(a *app, l listing) *cobra.Command {
	var as format
	var only []string
	var cost bool
	cmd := &cobra.Command{Use: l.name + " SERVER", Short: l.short, Example: l.example}
	a.onServer(cmd, &connection{}, func(ctx context.Context, c *core.Core, server servers.Ref) error {
		return a.list(ctx, c, server, l, as, only, cost)
	})
	as.register(cmd)
	if l.kinds[0] == registry.Tool {
		addOnlyFlag(cmd, &only)
		cmd.Flags().BoolVar(&cost, "tokens", false, "print an estimate of the context that each tool takes")
	}
	return cmd
}

func (a *app) list(ctx context.Context, c *core.Core, server servers.Ref, l listing, as format, only []string, cost bool) error {
	var members []string
	var definitions []*registry.Definition
	var fullNames map[*registry.Definition]string
	for _, kind := range l.kinds {
		list, err := c.Pool.List(ctx, server, kind)
		if err == nil && kind == registry.Tool && (only != nil || !as.wanted()) {
			list, fullNames, err = c.Generate.SelectTools(server, list, only)
		}
		if err != nil {
			return err
		}
		if definitions = append(definitions, list.Definitions...); as.wanted() {
			members = append(members, kind.Member(), list.JSON())
		}
	}
	defer a.hangUp(c, server)()
	a.warnOfProblems(definitions)
	if cost {
		return a.printCost(ctx, definitions, as)
	}
	if as.wanted() {
		return as.print(ctx, a.out, wire.Object(members...))
	}
	if len(definitions) == 0 {
		a.notices.printf(plain, "The server lists no %s.", l.name)
	}
	a.out.table(append(slices.Clip(l.header), "DESCRIPTION"), xslices.Map(definitions, func(d *registry.Definition) []string {
		row := []string{d.Name, cmp.Or(l.detail(d), "-")}
		if fullNames != nil {
			row = append(row, fullNames[d])
		}
		return append(row, a.out.lastCell(d.Description))
	}))
	return nil
}

func (a *app) warnOfProblems(definitions []*registry.Definition) {
	for _, definition := range definitions {
		for _, problem := range definition.Problems {
			a.notices.warn(cmp.Or(words(definition.Name), definition.Label) + ": " + problem)
		}
	}
}

func effect(tool *registry.Definition) string {
	switch {
	case tool.Rejected:
		return "rejected"
	case tool.ReadOnly:
		return "read-only"
	case tool.Destructive:
		return "destructive"
	default:
		return ""
	}
}

func mediaType(resource *registry.Definition) string { return words(resource.Hints...) }

// argumentNames puts the optional ones in brackets.
func argumentNames(prompt *registry.Definition) string {
	return strings.Join(xslices.Map(schema.Resolve([]byte(prompt.InputSchema)).Nodes[0].Fields, func(field schema.Field) string {
		if field.Required {
			return field.Name
		}
		return "[" + field.Name + "]"
	}), " ")
}
