//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"strconv"

	"patchbay/backend/core"
	"patchbay/backend/flowedit"
)

// flowEditor FILE edits a flow as the window does, and prints a line after each save.
func flowEditor() {
	c := must(core.Open(core.Options{}))
	for save := 1; save <= 10; save++ {
		file := must(c.FlowFiles.Load(os.Args[1], nil))
		must(c.FlowEdits.Apply(file, []flowedit.Edit{{Op: "set", Step: "only", Key: "retries", Value: strconv.Itoa(save + 1)}}))
		fmt.Println(save)
	}
}
