//go:build interop

package interop_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/platform"
)

var address = regexp.MustCompile(`http://(127\.0\.0\.1:[1-9]\d*)\s`)

// listening runs a command in a folder until the test ends, and defines the server "s" at the address that it prints.
func listening(t *testing.T, dir string, command ...string) config.Server {
	t.Helper()
	log := Must(os.Create(filepath.Join(t.TempDir(), "log")))(t)
	defer log.Close()
	output := func() string { return string(Must(os.ReadFile(log.Name()))(t)) }
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	group := Must(platform.StartGroup(cmd))(t)
	t.Cleanup(func() {
		group.Kill()
		_ = cmd.Wait()
		group.Close()
		if t.Failed() {
			t.Logf("the server wrote:\n%s", output())
		}
	})
	Eventually(t, "the server prints its address", func() bool { return address.MatchString(output()) || Gone(cmd.Process.Pid) })
	printed := address.FindStringSubmatch(output())
	if printed == nil {
		t.Fatal("the server has exited")
	}
	// A reloader prints it before its worker listens.
	Eventually(t, "the port is open", func() bool {
		probe, err := net.Dial("tcp", printed[1])
		return err == nil && probe.Close() == nil
	})
	return config.Server{Name: "s", Transport: config.HTTP, URL: "http://" + printed[1] + "/mcp"}
}
