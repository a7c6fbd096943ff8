package cli

import (
	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func newPromptCommand(a *app) *cobra.Command {
	o := invocation{request: pool.Request{Method: wire.GetPrompt}}
	cmd := &cobra.Command{
		Use:   "prompt SERVER NAME [key=text]...",
		Short: "Get a prompt and print its turns",
		Example: `  patchbay prompt demo recommend_product product='Jasmine pearls'
  patchbay prompt demo recommend_product --args '{"product":"Jasmine pearls"}' --jq '.messages[0].content.text'`,
		Args:              operands(-1, "SERVER", "NAME"),
		ValidArgsFunction: completeNamed(registry.Prompt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.invokeNamed(cmd, args, &o, func(c *core.Core) (err error) {
				if o.request.Arguments, err = buildArguments(o.request.Arguments, o.assignments, nil); err != nil {
					return err
				}
				return a.performLast(cmd.Context(), c, &o, printContent)
			})
		},
	}
	o.register(cmd)
	o.registerArgs(cmd)
	return cmd
}
