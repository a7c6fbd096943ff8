package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

func newApproveCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "approve",
		Short: "Trust the project here with your names, sign-ins and saved servers",
		Long: `Print what the project would do, and agree to it. The window may then run its
servers, their names win over your saved ones here, and they may use your
sign-ins. Its flows may call the saved servers that they name.

An approval holds until the server's definition changes. 'patchbay test' needs
none for the project's own servers.`,
		Example:           "  patchbay approve --dry-run\n  patchbay approve",
		Args:              operands(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.inProject(cmd.Context(), core.Options{}, func(c *core.Core) error { return a.approve(cmd.Context(), c, dryRun) })
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only print it")
	return cmd
}

func (a *app) approve(ctx context.Context, c *core.Core, dryRun bool) error {
	if _, err := ownProject(c); err != nil {
		return err
	}
	asked := c.Workspace.Unapproved()
	if len(asked) == 0 {
		a.notices.printf(plain, "The project asks for nothing that you have not approved.")
		return nil
	}
	for _, consent := range asked {
		for _, line := range consentLines(consent) {
			a.out.text(visibleLine(line))
		}
	}
	if err := a.out.flush(); err != nil || dryRun {
		return err
	}
	if a.prompter != nil {
		agrees, err := a.prompter.agrees(ctx, "Approve all of this?")
		if err != nil {
			return err
		}
		if !agrees {
			a.notices.printf(plain, "Nothing was approved.")
			return errRefused
		}
	}
	if err := c.Workspace.Approve(xslices.Map(asked, func(consent servers.Consent) string { return consent.Key })); err != nil {
		return err
	}
	a.notices.printf(plain, "Approved.")
	return nil
}

func consentLines(consent servers.Consent) []string {
	where := ""
	if len(consent.Environments) > 0 {
		where = " in " + strings.Join(consent.Environments, ", ")
	}
	lines := []string{fmt.Sprintf("%s%s: %s", consent.Name, where, consent.Target)}
	switch consent.Kind {
	case servers.CallsSaved:
		return []string{fmt.Sprintf("flows call your saved server %s: %s", consent.Name, consent.Target)}
	case servers.ReadsVariables:
		lines = []string{"$" + consent.Name + where}
	}
	for _, pair := range consent.Definition.Env {
		lines = append(lines, "  sets "+pair.Name+"="+pair.Value)
	}
	if len(consent.Reads) > 0 {
		lines = append(lines, "  reads your "+strings.Join(consent.Reads, ", "))
	}
	if consent.Rival != "" {
		lines = append(lines, "  takes its name from "+consent.Rival+", in this project's folder")
	}
	return lines
}
