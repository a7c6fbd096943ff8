package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
)

type candidate struct{ word, description string }

// completeServer offers the saved servers as the first operand.
func completeServer(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return complete(typed, func(c *core.Core) []candidate {
		servers, _ := c.Servers()
		return each(servers, func(server core.Server) candidate {
			return candidate{server.Definition.Name, server.Definition.Target()}
		})
	}), cobra.ShellCompDirectiveNoFileComp
}

// completeCall offers a server, then one of its cached tools, then that tool's arguments.
func completeCall(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	switch len(args) {
	case 0:
		return completeServer(cmd, args, typed)
	case 1:
		return complete(typed, func(c *core.Core) []candidate {
			list, err := c.Catalog(args[0], registry.Tool)
			if err != nil {
				return nil
			}
			return each(list.Definitions, func(tool *registry.Definition) candidate { return candidate{tool.Name, tool.Label} })
		}), cobra.ShellCompDirectiveNoFileComp
	}
	return complete(typed, func(c *core.Core) []candidate {
		tool, err := c.Definition(args[0], registry.Tool, args[1])
		if err != nil {
			return nil
		}
		given, _ := parseAssignments(args[2:])
		left := slices.DeleteFunc(schema.Resolve([]byte(tool.InputSchema)).Ports(), func(port schema.Port) bool {
			return slices.ContainsFunc(given, func(a assignment) bool { return a.key == port.Name })
		})
		return each(left, func(port schema.Port) candidate { return candidate{port.Name + "=", port.Type} })
	}), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// complete offers nothing on an error: a shell has nowhere to show one.
func complete(typed string, find func(*core.Core) []candidate) (completions []cobra.Completion) {
	c, err := core.Open(core.Options{})
	if err != nil {
		return nil
	}
	defer c.Close()
	for _, found := range find(c) {
		if strings.HasPrefix(found.word, typed) && inert(found.word) {
			completions = append(completions, cobra.CompletionWithDesc(found.word, escapeLine(firstLine(found.description, descriptionWidth))))
		}
	}
	return completions
}

// inert reports whether a server's word is safe to hand to a completion script, which may expand it.
func inert(word string) bool {
	return word != "" && word == escapeLine(word) && !strings.ContainsAny(word, "$`\\\"';&|<>(){}!")
}
