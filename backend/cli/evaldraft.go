package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/servers"
)

func newDraftCommand(a *app) *cobra.Command {
	var via connection
	var drafting flowedit.Drafting
	var save string
	cmd := &cobra.Command{
		Use:   "draft SERVER --model NAME",
		Short: "Have a model draft evals for the tools that have none",
		Long: `Have a model write a prompt for each tool that no eval expects yet, in the
project's flows or in the file of --save, and print them as a flow.

Each case is marked "writtenBy: model", and judges only the first choice.
No tool is called. Read the prompts before you rely on them.`,
		Example: `  patchbay draft demo --model local
  patchbay draft tracker --model local --save flows/choices.flow.yaml`,
		Args: operands(1, "SERVER"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if drafting.Model == "" {
				return usageError(cmd, errors.New("missing --model NAME"))
			}
			if save != "" && !strings.HasSuffix(save, flow.Suffix) && !strings.HasSuffix(save, ".flow.yml") {
				return usageError(cmd, errors.New("--save takes a file that is named *"+flow.Suffix))
			}
			return a.withServer(cmd.Context(), args[0], &via, func(c *core.Core, server servers.Ref) error {
				drafting.Server = server
				return a.draft(cmd.Context(), c, drafting, save)
			})
		},
	}
	cmd.Flags().StringVar(&drafting.Model, "model", "", "the `NAME` of the model that writes them")
	cmd.Flags().StringVar(&save, "save", "", "add them to this flow `FILE`, which is made if need be")
	cmd.Flags().Var((*listFlag)(&drafting.Only), "only", "draft only for the tools that match this `GLOB`; repeatable")
	via.register(cmd)
	return cmd
}

func (a *app) draft(ctx context.Context, c *core.Core, drafting flowedit.Drafting, save string) error {
	if p := c.Servers.Project(); p != nil {
		drafting.Flows, _ = p.FindFlows(nil) // it may have none yet
	}
	if _, err := os.Stat(save); err == nil {
		drafting.Flows = append(drafting.Flows, save)
	}
	unusable := 0
	drafting.OnDraft = func(draft flowedit.Draft) {
		if draft.Prompt == "" {
			unusable++
			a.notices.warn("the model wrote no usable prompt for " + draft.Tool)
		} else {
			a.notices.printf(dim, "Drafted %s", draft.Tool)
		}
	}
	drafts, err := c.Drafter.Draft(ctx, drafting)
	switch {
	case len(drafts) == 0 && (err != nil || unusable > 0):
		return cmp.Or(err, errRefused)
	case len(drafts) == 0:
		a.notices.printf(plain, "No tool lacks an eval, so nothing was drafted.")
		return nil
	case save != "":
		errSave := c.Drafter.Save(save, drafting.Server, drafts)
		if errSave == nil {
			a.notices.printf(plain, "Added %s to %s.", english.Plural(len(drafts), "model-written case", ""), save)
		}
		return errors.Join(err, errSave)
	}
	text, errText := c.Drafter.Flow(drafting.Server, drafts)
	if errText == nil {
		a.out.text(strings.TrimSuffix(text, "\n"))
	}
	return errors.Join(err, errText)
}
