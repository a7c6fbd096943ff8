package cli_test

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"patchbay/backend/core"
)

// user runs commands on one data folder, for tests that need more than a script.
type user struct {
	t         *testing.T
	dir, home string
}

const passphrase = "open sesame"

func newUser(t *testing.T) *user {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	return &user{t: t, dir: dir, home: filepath.Join(dir, "data")}
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) command(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = u.dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + u.dir, "PATCHBAY_HOME=" + u.home, "PATCHBAY_PASSPHRASE=" + passphrase,
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "BROWSER=browser", "GORACE=atexit_sleep_ms=0",
	}
	return cmd
}

// run returns the standard output of a command that must succeed.
func (u *user) run(words ...string) string {
	u.t.Helper()
	var stderr bytes.Buffer
	cmd := u.command(words...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("%q: %v: %s", words, err, &stderr)
	}
	return string(stdout)
}

func (u *user) open() *core.Core {
	u.t.Helper()
	c, err := core.Open(core.Options{Home: u.home, Passphrase: func(bool) (string, error) { return passphrase, nil }})
	u.must(err)
	return c
}

// awaitNoProcess knows the commands, their servers and all that those start by their folder.
func (u *user) awaitNoProcess() {
	u.t.Helper()
	var left string
	if !eventually(func() bool {
		left = ""
		for _, link := range must(filepath.Glob("/proc/[0-9]*/cwd")) {
			if dir, _ := os.Readlink(link); dir == u.dir {
				left = filepath.Dir(link)
			}
		}
		return left == ""
	}) {
		words, _ := os.ReadFile(left + "/cmdline")
		u.t.Fatalf("%s is still running: %q", left, words)
	}
}

// checkWhole checks the database, and each body that it names against its digest.
func (u *user) checkWhole() {
	u.t.Helper()
	db := must(sql.Open("sqlite", filepath.Join(u.home, "patchbay.db")))
	defer db.Close()
	var verdict string
	if err := db.QueryRowContext(u.t.Context(), "PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		u.t.Fatal(verdict, err)
	}
	rows := must(db.QueryContext(u.t.Context(), "SELECT DISTINCT file FROM frames WHERE file IS NOT NULL"))
	defer rows.Close()
	for rows.Next() {
		var name string
		u.must(rows.Scan(&name))
		if body, err := os.ReadFile(filepath.Join(u.home, "bodies", name)); fmt.Sprintf("%x", sha256.Sum256(body)) != name {
			u.t.Fatalf("the body %s is torn: %v", name, err)
		}
	}
	u.must(rows.Err())
}
