package cli

import (
	"os"
	"testing"

	"github.com/spf13/cobra"
)

func TestACommandIsBuiltAloneAndIsTheSame(t *testing.T) {
	rootFor := func(args ...string) *cobra.Command {
		return newRootCommand(&app{args: args, out: newOutput(t.Context(), os.Stdout)})
	}
	for _, amongAll := range rootFor().Commands() {
		if amongAll.GroupID == "" {
			continue
		}
		var built []*cobra.Command
		for _, command := range rootFor(amongAll.Name()).Commands() {
			if command.GroupID != "" {
				built = append(built, command)
			}
		}
		if len(built) != 1 {
			t.Errorf("%s built %d commands", amongAll.Name(), len(built))
		} else if got, want := built[0].UsageString(), amongAll.UsageString(); got != want {
			t.Errorf("alone, the usage is\n%s\nand among all\n%s", got, want)
		}
	}
}
