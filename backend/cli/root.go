package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"patchbay/backend/platform"
)

func init() {
	cobra.EnableCommandSorting = false // the help lists commands in the order of their use
	cobra.MousetrapHelpText = ""       // a double click in Explorer opens the window
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "patchbay",
		Short: "A workbench for MCP servers",
		Long: `Patchbay connects to MCP servers, calls their tools and records every frame.
With no command it opens the window, which shares its servers and history.

SERVER is a saved name, a name in patchbay.yaml, a URL, or a command line in
one argument. "demo" is built in.`,
		Example: `  patchbay tools demo
  patchbay call demo search_products category=green
  patchbay add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  patchbay history`,
		Version:       platform.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return a.openWindowOrHelp(cmd) },
	}
	root.SetOut(a.out.w)
	root.Flags().Bool("version", false, "print the version") // Cobra's own takes -v, which is --verbose everywhere else
	root.SetVersionTemplate("patchbay {{.Version}}\n")
	a.registerEnvironment(root)
	root.SetFlagErrorFunc(usageError)
	root.SetUsageFunc(withOAuthFlagsApart(root.UsageFunc()))

	a.addCommands(root)
	addTopics(root)
	addCobraCommands(root)
	return root
}

// addCobraCommands adds the two that Cobra brings, in the words of the others.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "completion":
			command.Use, command.Short = "completion SHELL", "Print the completion script for a shell"
			command.Long = "Print the completion script for a shell. Completing a name starts no server."
			command.Example = `  source <(patchbay completion bash)
  patchbay completion zsh --help`
			// Cobra would print the help and succeed, and a shell would then run that help.
			command.Args = cobra.ArbitraryArgs
			command.RunE = func(cmd *cobra.Command, _ []string) error {
				return usageError(cmd, errors.New("name a shell: bash, zsh, fish or powershell"))
			}
		case "help":
			command.Use, command.Short, command.Long = "help [COMMAND | TOPIC]", "Print a command's flags and examples, or a file's format", ""
			command.Example = "  patchbay help history prune\n  patchbay help flows\n  patchbay help project"
			command.Args = checkTopic
		}
	}
}
