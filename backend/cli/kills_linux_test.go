package cli_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"patchbay/backend/flow"
	"patchbay/backend/mcptest"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

var (
	kills    = flag.Int("kills", 2, "how many times TestKills kills each kind of work")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the moments at which TestKills kills")
)

// victim returns the words of round n's command, and a check of what it left
// behind. The check is given its output, and names the state that it found.
type victim func(n int) (words []string, check func(stdout string) (state string))

// TestKills holds at whichever moment a kill lands; -v shows where they did.
func TestKills(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*user) victim{
		"small calls": calls(100), "large calls": calls(3 << 20), "imports": imports, "refreshes": refreshes, "flow saves": flowSaves,
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			next, random, states := prepare(u), rand.New(rand.NewPCG(*killSeed, 0)), map[string]int{}
			words, check := next(0)
			// The moments reach a little past the last output of a run that is left alone.
			began, first, cmd := time.Now(), &timedOutput{}, u.command(words...)
			cmd.Stdout = first
			u.must(cmd.Run())
			span := first.last.Sub(began) * 5 / 4
			check(string(first.text))
			for n, killed := 1, 0; killed < *kills; n++ {
				words, check := next(n)
				var stdout bytes.Buffer
				cmd := u.command(words...)
				cmd.Stdout = &stdout
				u.must(cmd.Start())
				kill := time.AfterFunc(time.Duration(random.Int64N(int64(span))), func() { _ = cmd.Process.Kill() })
				_ = cmd.Wait()
				kill.Stop()
				// As the machine's load changes, a quarter of them still come after it.
				if span += span / 20; stdout.Len() >= len(first.text) {
					span -= span / 6
				}
				u.awaitNoProcess()
				u.checkWhole()
				if state := check(stdout.String()); !cmd.ProcessState.Exited() {
					states[state]++
					killed++
				}
			}
			t.Log(states)
		})
	}
}

type timedOutput struct {
	text []byte
	last time.Time
}

func (o *timedOutput) Write(data []byte) (int, error) {
	o.text, o.last = append(o.text, data...), time.Now()
	return len(data), nil
}

// calls go to a server whose child would stay for an hour.
func calls(size int) func(*user) victim {
	return func(u *user) victim {
		u.run("patchbay", "add", "s", "--", "sh", "-c", "sleep 3600 >/dev/null 2>&1 & exec mcptest mcptest-serve {}")
		recorded := 0
		return func(n int) ([]string, func(string) string) {
			return []string{"patchbay", "call", "s", "blob", fmt.Sprint("bytes:=", size+n)}, func(stdout string) string {
				c := u.open()
				defer c.Close()
				history := must(c.History.Calls(store.Filter{Limit: n + 2}))
				state := "unsent"
				if len(history) > recorded {
					call := must(c.Pool.Call(history[0].ID))
					whole := call.Outcome == wire.OK && len(call.Reply.Value.Get("content.0.text").Str) == size+n
					if state = string(call.Outcome); !whole && call.Outcome != wire.Interrupted {
						u.t.Fatalf("round %d reads as %s: %v", n, call.Outcome, call.Failure)
					}
				}
				if len(history) < recorded || stdout != "" && state != string(wire.OK) {
					u.t.Fatalf("round %d showed %d bytes and is %s, with %d of %d calls left", n, len(stdout), state, len(history), recorded)
				}
				if recorded = len(history); stdout != "" {
					return "shown"
				}
				return state
			}
		}
	}
}

func imports(u *user) victim {
	const each = 40
	saved := 0
	return func(n int) ([]string, func(string) string) {
		var members []string
		for i := range each {
			name := fmt.Sprintf("s%d-%d", n, i)
			members = append(members, name, `{"command":"made-up","args":["`+name+`"],"env":{"API_KEY":"key-of-`+name+`"}}`)
		}
		u.must(os.WriteFile(filepath.Join(u.dir, "mcp.json"), []byte(wire.Object("mcpServers", wire.Object(members...))), 0o600))
		return []string{"patchbay", "import", "mcp.json"}, func(stdout string) string {
			c := u.open()
			defer c.Close()
			listed := must(c.Roster.List())
			added := listed[saved:]
			if saved = len(listed); len(added) == 0 && stdout == "" {
				return "none"
			} else if len(added) != each {
				u.t.Fatalf("round %d saved %d of %d", n, len(added), each)
			}
			for _, server := range added {
				opened, _, err := c.Servers.Unsealed(u.t.Context(), servers.SavedAs(server.Definition.Name))
				if err != nil || opened.Env[0].Value != "key-of-"+opened.Name {
					u.t.Fatalf("%s has %v: %v", opened.Name, opened.Env, err)
				}
			}
			return "all"
		}
	}
}

// refreshes may lose the sign-in only between the issuer's answer and the first use of it.
func refreshes(u *user) victim {
	var used atomic.Bool
	server := mcptest.Handler(mcptest.Options{})
	authority := mcptest.NewAuthority(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		used.Store(true)
		server.ServeHTTP(w, r)
	}))
	url := serve(u.t, authority) + "/mcp"
	u.run("patchbay", "login", url)
	return func(n int) ([]string, func(string) string) {
		authority.With(func() { clear(authority.Access) })
		used.Store(false)
		asked := len(authority.Seen("token"))
		return []string{"patchbay", "tools", url}, func(string) string {
			wasUsed := used.Load()
			output, err := u.command("patchbay", "tools", url).CombinedOutput()
			switch {
			case err == nil && wasUsed:
				return "refreshed"
			case err == nil:
				return "kept"
			case wasUsed || len(authority.Seen("token")) != asked+2 || !strings.Contains(string(output), "patchbay login"):
				u.t.Fatalf("round %d: %v: %s", n, err, output)
			}
			u.run("patchbay", "login", url)
			return "asks to sign in"
		}
	}
}

func flowSaves(u *user) victim {
	path := filepath.Join(u.dir, "a"+flow.Suffix)
	tail := strings.Repeat("# a comment that makes the file long\n", 20)
	return func(n int) ([]string, func(string) string) {
		u.must(os.WriteFile(path, []byte(flowAt(0)+tail), 0o600))
		return []string{"flow-editor", path}, func(stdout string) string {
			saves := len(strings.Fields(stdout))
			if text := string(must(os.ReadFile(path))); !slices.Contains([]string{flowAt(saves) + tail, flowAt(saves+1) + tail}, text) {
				u.t.Fatalf("round %d, after %d saves: %.200s", n, saves, text)
			}
			if saves == 0 {
				return "before the first"
			}
			return "amid saves"
		}
	}
}

func flowAt(save int) string {
	return "version: 1\nsteps:\n  - id: only\n    server: demo\n    tool: t\n    retries: " + strconv.Itoa(save+1) + "\n    until: .ms > 0\n"
}
