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
	"patchbay/backend/rerun"
	"patchbay/backend/servers"
)

func TestWatchLeavesAFlowsServerThatHasBeenRedefinedOrRenamed(t *testing.T) {
	for _, name := range []string{"s", "renamed"} {
		log := filepath.Join(t.TempDir(), "starts")
		command, args := mcptest.Command(mcptest.Options{StartLog: log})
		flowOf := func(name, region string) string {
			server := Must(json.Marshal(map[string]any{"command": command, "args": args, "env": map[string]string{"REGION": region}}))(t)
			return fmt.Sprintf("version: 1\nservers:\n  %s: %s\nsteps:\n- tool: echo\n", name, server)
		}
		b, path := Open(t), WriteFlow(t, flowOf("s", "east"))
		source := filepath.Join(t.TempDir(), "server.js")
		Check(t, os.WriteFile(source, []byte("1"), 0o600))
		connectWatched := func(name string) servers.Ref {
			file := b.LoadFlow(path)
			Check(t, b.FlowFiles.Approve(file))
			Check(t, b.Watch.Set(t.Context(), file.Servers[name], config.Watch{On: true, Paths: []string{source}}))
			Check(t, b.Pool.Connect(t.Context(), file.Servers[name]))
			return file.Servers[name]
		}
		state := func() rerun.State {
			states := Must(b.Watch.States())(t)
			Equal(t, len(states), 1)
			return states[0]
		}
		old := connectWatched("s")
		Eventually(t, "it is watched", func() bool { return state().Phase == rerun.Waiting })

		Check(t, os.WriteFile(path, []byte(flowOf(name, "west")), 0o600))
		b.LoadFlow(path)
		Equal(t, state().Phase, rerun.Off)
		Equal(t, b.Pool.OpenSession(old) != nil, true)

		connectWatched(name)
		Equal(t, b.Pool.OpenSession(old) == nil, true)
		Check(t, os.WriteFile(source, []byte("2"), 0o600))
		Eventually(t, "the new one has restarted", func() bool { return state().Restarts > 0 })
		Equal(t, b.Pool.OpenSession(old) == nil, true)
	}
}
