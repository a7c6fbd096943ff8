package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"patchbay/backend/flowrun"
)

func newCompareCommand(a *app) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use:   "compare BEFORE AFTER",
		Short: "Say which evals got worse between two runs",
		Long: `Say which evals got worse or better, beside the definitions that changed.

Each file is what "run --json" or "test --json" printed, or a flow's recorded
turns. It exits with 1 if a case got worse. It contacts no server and no model.`,
		Example: `  patchbay compare before.json after.json
  patchbay compare <(git show main:flows/shop.turns.yaml) flows/shop.turns.yaml`,
		Args: operands(2, "BEFORE", "AFTER"),
		RunE: func(cmd *cobra.Command, args []string) error {
			comparison, err := flowrun.CompareFiles(args[0], args[1])
			if err != nil {
				return err
			}
			if as.wanted() {
				encoded, _ := json.Marshal(comparison) // plain fields
				err = as.print(cmd.Context(), a.out, string(encoded))
			} else {
				a.out.text(comparisonText("Evals", comparison))
			}
			if err == nil && len(comparison.Worse) > 0 {
				return errRefused
			}
			return err
		},
	}
	as.register(cmd)
	return cmd
}
