package rerun_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
)

func TestAFlowsServerStillRestartsAfterItsDefinitionIsEdited(t *testing.T) {
	command, args := mcptest.Command(mcptest.Options{})
	flowIn := func(region string) string {
		server := Must(json.Marshal(map[string]any{"command": command, "args": args, "env": map[string]string{"REGION": region}}))(t)
		return fmt.Sprintf("version: 1\nservers:\n  s: %s\nsteps:\n- tool: echo\n", server)
	}
	b, path := Open(t), WriteFlow(t, flowIn("east"))
	source := filepath.Join(t.TempDir(), "server.js")
	Check(t, os.WriteFile(source, []byte("1"), 0o600))
	file := b.LoadFlow(path)
	Check(t, b.FlowFiles.Approve(file))
	Check(t, b.Watch.Set(t.Context(), file.Servers["s"], config.Watch{On: true, Paths: []string{source}}))
	Check(t, b.Pool.Connect(t.Context(), file.Servers["s"]))

	Check(t, os.WriteFile(path, []byte(flowIn("west")), 0o600))
	b.LoadFlow(path)
	restarts := func() int { return Must(b.Watch.States())(t)[0].Restarts }
	Equal(t, restarts(), 0)
	Check(t, os.WriteFile(source, []byte("2"), 0o600))
	Eventually(t, "it has restarted", func() bool { return restarts() > 0 })
}
