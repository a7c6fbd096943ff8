package cli

import (
	"embed"
	"fmt"

	"github.com/spf13/cobra"

	"patchbay/backend/suggest"
)

//go:embed topics/*.txt
var topicFiles embed.FS

// addTopics adds the formats as commands that cannot run, which Cobra lists as topics.
func addTopics(root *cobra.Command) {
	for _, topic := range [][2]string{
		{"flows", "The format of a flow: calls, expectations and cases"},
		{"project", "The format of patchbay.yaml: servers, environments and tests"},
	} {
		text, _ := topicFiles.ReadFile("topics/" + topic[0] + ".txt") // a test reads each
		root.AddCommand(&cobra.Command{Use: topic[0], Short: topic[1], Long: string(text)})
	}
}

// checkTopic refuses what Cobra would answer with the general help, and success.
func checkTopic(help *cobra.Command, args []string) error {
	found, rest, _ := help.Root().Find(args) // what it cannot find is in rest
	if len(rest) == 0 || found.HasParent() && !found.HasSubCommands() {
		return nil
	}
	var names []string
	for _, command := range found.Commands() {
		names = append(names, command.Name())
	}
	return fmt.Errorf("there is no command or topic called %q%s\nSee '%s --help'", rest[0], suggest.After(rest[0], names), found.CommandPath())
}
