package cli_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"patchbay/backend/events"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// quietly runs a command from any goroutine. It must succeed with no warning,
// but for that of a result which is large on purpose.
func (u *user) quietly(cmd *exec.Cmd) {
	output, err := cmd.CombinedOutput()
	warnings := strings.Count(strings.ToLower(string(output)), "warning")
	if err != nil || warnings != strings.Count(string(output), "[result-too-large]") {
		u.t.Errorf("%q: %v: %.500s", cmd.Args, err, output)
	}
}

func TestAWindowFourCommandsAndFourTapsMakeOneStore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() {
			name := fmt.Sprint("cli", i)
			u.quietly(u.command("patchbay", "add", name, "--env", "API_KEY=key-of-"+name, "--", "mcptest", "mcptest-serve", "{}"))
			u.quietly(u.command("patchbay", "call", name, "blob", "bytes:=100000"))
		})
		all.Go(func() {
			// The host stays until its call shows, since a tap that is leaving waits only so long for the store.
			name := fmt.Sprint("tap", i)
			u.quietly(u.command("sh", "-c", `{ echo "$1"; until patchbay history --outcome ok | grep -q "$0"; do sleep 0.3; done; } |
				patchbay tap "$0" -- mcptest mcptest-serve {} --api-key "key-of-$0"`,
				name, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{}}}`))
		})
	}
	window := u.open()
	defer window.Close()
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { window.Follow(ctx, func(events.Batch) {}) })
	all.Wait()
	stop()
	watching.Wait()

	saved, calls := must(window.Roster.List()), must(window.History.Calls(store.Filter{Outcome: wire.OK, Limit: 50}))
	if len(saved) != 8 || len(calls) != 8 {
		t.Fatalf("%d servers and %d calls", len(saved), len(calls))
	}
	for _, server := range saved {
		opened, _, err := window.Servers.Unsealed(t.Context(), servers.SavedAs(server.Definition.Name))
		if err != nil || !strings.Contains(fmt.Sprint(opened.Env, opened.Args), "key-of-"+opened.Name) {
			t.Errorf("%s: %v: %+v", server.Definition.Name, err, opened)
		}
	}
	u.checkWhole()
}

func TestAPruneSparesTheCallsOfOtherProcesses(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	names := []string{"kept", "pruned"}
	for _, name := range names {
		u.run("patchbay", "add", name, "--", "mcptest", "mcptest-serve", "{}")
	}
	const rounds = 3
	var callers sync.WaitGroup
	for _, name := range names {
		callers.Go(func() {
			for range rounds { // the same reply, so that both share its file
				u.quietly(u.command("patchbay", "call", name, "blob", "bytes:=100000"))
			}
		})
	}
	for range rounds {
		u.quietly(u.command("patchbay", "history", "prune", "pruned"))
	}
	callers.Wait()
	u.checkWhole()
	if kept := u.run("patchbay", "history", "kept", "--outcome", "ok", "--jq", "length"); kept != fmt.Sprintln(rounds) {
		t.Fatalf("%s calls are left", kept)
	}
}
