package flowrun_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
)

func TestAFlowsChangedServerIsReplacedByTheNextRunAndNotByLoading(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	command, args := mcptest.Command(mcptest.Options{StartLog: log})
	flowIn := func(region string) string {
		server := Must(json.Marshal(map[string]any{"command": command, "args": args, "env": map[string]string{"REGION": region}}))(t)
		return fmt.Sprintf("version: 1\nservers:\n  s: %s\nsteps:\n- tool: env\n  expect: ['.text | test(\"REGION=%s\")']\n", server, region)
	}
	b, path := Open(t), WriteFlow(t, flowIn("east"))
	passes := func() {
		t.Helper()
		Check(t, b.FlowFiles.Approve(b.LoadFlow(path)))
		state, problems := b.RunFlow(path, nil)
		Equal(t, string(state)+problems, "passed")
	}
	passes()
	old := b.Servers.BroughtByFlows()[0]
	oldPID := Must(strconv.Atoi(strings.TrimSpace(string(Must(os.ReadFile(log))(t)))))(t)

	Check(t, os.WriteFile(path, []byte(flowIn("west")), 0o600))
	Contains(t, b.LoadFlow(path).Text, "west")
	Equal(t, b.Pool.OpenSession(old) != nil, true)
	Equal(t, Gone(oldPID), false)
	Equal(t, Starts(t, log), 1)

	passes()
	Equal(t, Gone(oldPID), true)
	Equal(t, Starts(t, log), 2)
}

func TestEachRunHasANewProcessOfTheFlowsOwnServer(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	command, args := mcptest.Command(mcptest.Options{StartLog: log})
	server := Must(json.Marshal(map[string]any{"command": command, "args": args}))(t)
	b, path := Open(t), WriteFlow(t, fmt.Sprintf("version: 1\nservers:\n  s: %s\nsteps:\n- tool: echo\n- tool: echo\n", server))
	Check(t, b.FlowFiles.Approve(b.LoadFlow(path)))
	for run := 1; run <= 2; run++ {
		state, problems := b.RunFlow(path, nil)
		Equal(t, string(state)+problems, "passed")
		Equal(t, Starts(t, log), run)
	}
}
