package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
	"patchbay/backend/schema"
	"patchbay/backend/xslices"
)

type candidate struct{ word, description string }

// completeServer offers the saved servers as the first operand.
func completeServer(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completeServers(cmd, args, typed)
}

// completeServers offers them as any operand.
func completeServers(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(typed, func(c *core.Core) []candidate {
		saved, _ := c.Roster.List()
		candidates := xslices.Map(saved, func(server roster.Server) candidate {
			return candidate{server.Definition.Name, server.Definition.Target()}
		})
		for _, ref := range c.Servers.Project().Refs() {
			candidates = append(candidates, candidate{ref.Name, ref.Written().ShownTarget()})
		}
		return candidates
	}), cobra.ShellCompDirectiveNoFileComp
}

// completeNamed offers a server, then one of its cached definitions, then that one's arguments.
func completeNamed(kinds ...registry.Kind) cobra.CompletionFunc {
	definitions := func(c *core.Core, server string) (all []*registry.Definition) {
		for _, kind := range kinds {
			if list, err := c.Pool.Catalog(c.Servers.Called(server), kind); err == nil {
				all = append(all, list.Definitions...)
			}
		}
		return all
	}
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		switch len(args) {
		case 0:
			return completeServer(cmd, args, typed)
		case 1:
			return complete(typed, func(c *core.Core) []candidate {
				return xslices.Map(definitions(c, args[0]), func(d *registry.Definition) candidate { return candidate{d.Name, d.Label} })
			}), cobra.ShellCompDirectiveNoFileComp
		}
		return complete(typed, func(c *core.Core) []candidate {
			for _, definition := range definitions(c, args[0]) {
				if definition.Name == args[1] {
					return argumentsLeft(definition, args[2:])
				}
			}
			return nil
		}), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}

func argumentsLeft(definition *registry.Definition, typed []string) []candidate {
	given, _ := parseAssignments(typed)
	left := slices.DeleteFunc(schema.Resolve([]byte(definition.InputSchema)).Ports(), func(port schema.Port) bool {
		return slices.ContainsFunc(given, func(a assignment) bool { return a.key == port.Name })
	})
	return xslices.Map(left, func(port schema.Port) candidate { return candidate{port.Name + "=", port.Type} })
}

// complete offers nothing on an error: a shell has nowhere to show one.
func complete(typed string, find func(*core.Core) []candidate) (completions []cobra.Completion) {
	c, err := core.Open(core.Options{})
	if err != nil {
		return nil
	}
	defer c.Close()
	_, _ = c.Workspace.Use(".", "")
	for _, found := range find(c) {
		if strings.HasPrefix(found.word, typed) && inert(found.word) {
			completions = append(completions, cobra.CompletionWithDesc(found.word, escapeLine(firstLine(found.description, descriptionWidth))))
		}
	}
	return completions
}

// plainVariable is the part of a URI template that no shell expands.
var plainVariable = regexp.MustCompile(`\{\+?\w+\}`)

// inert reports whether a server's word is safe to hand to a completion script, which may expand it.
func inert(word string) bool {
	word = plainVariable.ReplaceAllString(word, "x")
	return word != "" && word == escapeLine(word) && !strings.ContainsAny(word, "$`\\\"';&|<>(){}!")
}
