package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func newModelCommand(a *app) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Add, list and remove language models",
		Long: `Add, list and remove language models. A model can use a server's tools, answer
its sampling requests and run evals. None is contacted until you name it.`,
		Example: `  patchbay model add local --api openai --url http://127.0.0.1:8080/v1
  patchbay model`,
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.onCore(func(ctx context.Context, c *core.Core, _ []string) error { return a.listModels(ctx, c, as) }),
	}
	list := &cobra.Command{
		Use:               "list",
		Short:             "List the saved models",
		Example:           "  patchbay model list --jq '.[].name'",
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              cmd.RunE,
	}
	as.register(cmd)
	as.register(list)
	cmd.AddCommand(newModelAddCommand(a), list, &cobra.Command{
		Use:     "remove NAME",
		Short:   "Remove a model and its key, keeping its chats",
		Example: "  patchbay model remove local",
		Args:    operands(1, "NAME"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return completeModels(cmd, args, typed)
		},
		RunE: a.onCore(func(_ context.Context, c *core.Core, args []string) error { return c.Models.Remove(args[0]) }),
	})
	return cmd
}

func (a *app) listModels(ctx context.Context, c *core.Core, as format) error {
	saved, err := c.Models.All()
	if err != nil {
		return err
	}
	if as.wanted() {
		return as.print(ctx, a.out, wire.Array(xslices.Map(saved, plainJSON)))
	}
	if len(saved) == 0 {
		a.notices.printf(plain, "No model is saved. Add one with 'patchbay model add'.")
	}
	a.out.table([]string{"NAME", "API", "ID", "URL", "KEY"}, xslices.Map(saved, func(m models.Model) []string {
		return []string{m.Name, string(m.API), m.ID, m.URL, m.Key}
	}))
	return nil
}

// registerModel adds --model.
func registerModel(cmd *cobra.Command, name *string, usage string) {
	cmd.Flags().Var((*filledFlag)(name), "model", usage)
	_ = cmd.RegisterFlagCompletionFunc("model", completeModels) // the flag exists
}

func completeModels(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(typed, func(c *core.Core) []candidate {
		saved, _ := c.Models.All()
		return xslices.Map(saved, func(m models.Model) candidate { return candidate{m.Name, m.ID} })
	}), cobra.ShellCompDirectiveNoFileComp
}

// plainJSON is for a value of texts, numbers and flags, which always encodes.
func plainJSON[T any](value T) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func usageText(usage model.Usage) string {
	text := fmt.Sprintf("%d tokens in, %d out", usage.Input, usage.Output)
	if usage.IsEstimated {
		return "about " + text
	}
	return text
}

func millisecondsText(ms float64) string {
	return time.Duration(ms * float64(time.Millisecond)).Round(time.Millisecond).String()
}

// showWaiting says why a request to a model will be sent again.
func (n *notices) showWaiting(delta model.Delta) {
	if delta.Waiting != "" {
		n.printf(yellow, "%s", delta.Waiting)
	}
}
