//go:build !windows

package platform

import (
	"errors"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// Group is a process and all that it starts.
type Group struct {
	leader   int
	watchdog *exec.Cmd
	lifeline io.Closer
}

// StartGroup starts cmd in a group of its own that does not outlive us.
func StartGroup(cmd *exec.Cmd) (*Group, error) {
	// A session of its own also keeps it from our terminal and its Ctrl-C.
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// If we are killed, the kernel closes the pipe and this shell ends the
	// group. A parent-death signal would reach the leader alone.
	watchdog := exec.Command("/bin/sh", "-c", `read _; kill -s KILL -- "-$0"`, strconv.Itoa(cmd.Process.Pid))
	watchdog.Env = []string{}
	Detach(watchdog)
	group := &Group{leader: cmd.Process.Pid, watchdog: watchdog}
	var err error
	if group.lifeline, err = watchdog.StdinPipe(); err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		group.Kill()
		return nil, errors.Join(err, cmd.Wait())
	}
	return group, nil
}

// Terminate asks every member to exit.
func (g *Group) Terminate() { _ = syscall.Kill(-g.leader, syscall.SIGTERM) }

// Kill ends every member at once.
func (g *Group) Kill() { _ = syscall.Kill(-g.leader, syscall.SIGKILL) }

// Empty reports whether no member is left.
func (g *Group) Empty() bool { return syscall.Kill(-g.leader, 0) != nil }

// Close kills what is left of the group and stops guarding it.
func (g *Group) Close() {
	g.Kill()
	_ = g.watchdog.Process.Kill()
	_ = g.watchdog.Wait()
}

// Detach makes cmd start away from our terminal.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// Alive reports whether a process exists.
func Alive(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
