package cli_test

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/store"
)

// says runs a command that must end with this code, and say each of the parts.
func (u *user) says(words []string, code int, parts ...string) {
	u.t.Helper()
	cmd := u.command(words...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(output), part) }) {
		u.t.Fatalf("%q: want code %d and %q, got %v: …%s", words, code, parts, cmd.ProcessState, output[max(0, len(output)-1000):])
	}
}

// withHistory saves a server and a call, and returns a check that both are still there.
func (u *user) withHistory(patchbay func(string) []string) (check func()) {
	u.run(patchbay("add s -- mcptest mcptest-serve {}")...)
	u.run(patchbay("call s echo said=first")...)
	return func() {
		u.t.Helper()
		u.says(patchbay("history show 1"), 0, `"said":"first"`)
		u.says(patchbay("call s echo said=last"), 0, "last")
	}
}

func behind(prefix ...string) func(string) []string {
	return func(line string) []string { return slices.Concat(prefix, []string{"patchbay"}, strings.Fields(line)) }
}

// onSmallDisk puts the data folder on a tmpfs that only the commands of patchbay can see.
// leave fills it, but for so many bytes.
func (u *user) onSmallDisk(size int) (patchbay func(string) []string, leave func(free int64), filler string) {
	t := u.t
	u.must(os.Mkdir(u.home, 0o700))
	holder := u.command("unshare", "-Urm", "sh", "-c", `mount -t tmpfs -o size=$0 none "$PATCHBAY_HOME" && echo && exec sleep 3600`, strconv.Itoa(size))
	ready, err := bufio.NewReader(must(holder.StdoutPipe())), holder.Start()
	if err == nil {
		t.Cleanup(func() { _ = holder.Wait() })
		_, err = ready.ReadByte()
	}
	if err != nil {
		t.Skip("this system allows no mount namespace:", err)
	}
	pid := strconv.Itoa(holder.Process.Pid)
	patchbay = behind("nsenter", "-t", pid, "-U", "-m", "--preserve-credentials")
	filler = filepath.Join("/proc", pid, "root", u.home, "filler")
	leave = func(free int64) {
		if err := os.WriteFile(filler, make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("the disk did not fill:", err)
		}
		u.must(os.Truncate(filler, must(os.Stat(filler)).Size()-free))
	}
	return patchbay, leave, filler
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	patchbay, leave, filler := u.onSmallDisk(12 << 20)
	intact := u.withHistory(patchbay)
	authority := mcptest.NewAuthority(mcptest.Handler(mcptest.Options{}))
	url := serve(t, authority) + "/mcp"
	u.run(patchbay("login " + url)...)
	authority.With(func() { clear(authority.Access) })

	leave(0)
	u.says(patchbay("call s echo"), 2, "is full", "Free some space")
	const walIndex = 32 << 10 // enough to read, and not to write
	leave(walIndex)
	u.says(patchbay("history"), 0, "echo")
	u.says(patchbay("call s echo"), 2, "was not sent", "is full")
	u.says(patchbay("tools "+url), 2, "is full", "the sign-in is kept")
	leave(600 << 10)
	u.says(patchbay("call s blob bytes:=1000000"), 0, "xxxx", "could not be recorded", "is full")

	u.must(os.Remove(filler))
	u.says(patchbay("history --limit 1"), 0, "interrupted")
	u.says(patchbay("tools "+url), 0, "echo")
	intact()
}

func TestAFullDiskCanBePruned(t *testing.T) {
	t.Parallel()
	// The smaller has only part of a reserve.
	for _, size := range []int{2 << 20, 12 << 20} {
		u := newUser(t)
		patchbay, leave, filler := u.onSmallDisk(size)
		intact := u.withHistory(patchbay)
		u.run(patchbay("history pin 1")...)
		for range 2 {
			for range 3 {
				u.run(patchbay("call s blob bytes:=60000")...)
			}
			leave(0)
			u.says(patchbay("call s echo"), 2, "is full", "history prune")
			u.says(patchbay("history prune --older-than 0s"), 0, "Calls deleted")
			intact()
			u.must(os.Remove(filler))
		}
	}
}

// TestTheWindowOpensAFullDisk runs itself again inside the small disk's namespace, as the window's core.
func TestTheWindowOpensAFullDisk(t *testing.T) {
	t.Parallel()
	if os.Getenv("AS_THE_WINDOW") != "" {
		c, err := core.Open(core.ForWindow())
		if err != nil {
			t.Fatal(err)
		}
		deleted, err := c.History.Prune(store.Pruning{Server: "s"})
		if err := errors.Join(err, c.Close()); err != nil || deleted != 1 {
			t.Fatal(deleted, err)
		}
		return
	}
	u := newUser(t)
	patchbay, leave, _ := u.onSmallDisk(12 << 20)
	u.withHistory(patchbay)
	leave(0)
	inside := patchbay("")
	inside = inside[:len(inside)-1]
	u.says(append(inside, "env", "AS_THE_WINDOW=1", must(os.Executable()), "-test.run=^"+t.Name()+"$"), 0, "PASS")
}

func TestAPruneWithNoRoomToRewriteLeavesRoomForTheNext(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	patchbay, leave, filler := u.onSmallDisk(4 << 20)
	intact := u.withHistory(patchbay)
	u.run(patchbay("history pin 1")...)
	for range 20 {
		u.run(patchbay("call s echo said=" + strings.Repeat("x", 15_000))...)
	}
	reserve := filepath.Join(filepath.Dir(filler), "reserve")
	u.must(os.Truncate(reserve, 600<<10)) // less than the calls take
	leave(0)
	u.says(patchbay("history prune --older-than 30d"), 2, "traces of them may remain")
	leave(0)
	u.says(patchbay("history prune --older-than 0s"), 0, "Calls deleted: 20")
	intact()
}

func TestAReadOnlyFolder(t *testing.T) {
	t.Parallel()
	u, patchbay := newUser(t), behind()
	if os.Getuid() == 0 {
		patchbay = behind("setpriv", "--bounding-set=-all", "--inh-caps=-all") // so that modes bind root too
	}
	intact := u.withHistory(patchbay)
	u.run("chmod", "-R", "a-w", u.home)
	u.says(patchbay("call s echo"), 2, u.home+" cannot be written", "PATCHBAY_HOME")
	u.says(patchbay("tap t -- echo passed"), 0, "passed", "cannot be written")
	u.run("chmod", "-R", "u+w", u.home)
	intact()
}

func TestADamagedDatabase(t *testing.T) {
	t.Parallel()
	u, patchbay := newUser(t), behind()
	intact := u.withHistory(patchbay)
	path := filepath.Join(u.home, "patchbay.db")
	sound := string(must(os.ReadFile(path)))
	const page, format = 4096, 60 // the latter is the offset of user_version
	for _, c := range []struct{ content, says string }{
		{sound[:len(sound)/2], "is damaged"},
		{sound[:page] + strings.Repeat("?", len(sound)-page), "move it away"},
		{sound[:format] + "\x00\x00\x00\x63" + sound[format+4:], "upgrade Patchbay"},
	} {
		u.must(os.WriteFile(path, []byte(c.content), 0o600))
		u.says(patchbay("call s echo"), 2, c.says)
		if string(must(os.ReadFile(path))) != c.content {
			t.Fatalf("the database that %q was changed", c.says)
		}
	}
	u.says(patchbay("tap t -- echo passed"), 0, "passed", "upgrade Patchbay")
	u.must(os.WriteFile(path, []byte(sound), 0o600))
	intact()
}
