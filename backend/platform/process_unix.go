//go:build !windows

package platform

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// Group is a process and all that it starts.
type Group struct {
	leader   int
	watchdog *exec.Cmd
	lifeline io.WriteCloser
}

// watchdogScript ends the group when we are killed and the kernel closes its
// input; a parent-death signal would reach the leader alone. If that comes
// before the leader's id, Linux shows the members by the descriptor that they
// have inherited.
const watchdogScript = `
if read leader; then
	read _
	kill -s KILL -- "-$leader"
	exit
fi
for process in /proc/[0-9]*; do
	id=${process#/proc/}
	[ "$id" != $$ ] && [ "$process/fd/3" -ef /proc/$$/fd/3 ] && kill -s KILL -- "-$id" "$id"
done`

// StartGroup starts cmd in a group of its own that does not outlive us.
func StartGroup(cmd *exec.Cmd) (*Group, error) {
	group, err := guard(cmd)
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintln(group.lifeline, group.leader); err != nil {
		group.Close()
		return nil, errors.Join(err, cmd.Wait())
	}
	return group, nil
}

// guard starts a watchdog and then cmd, so that cmd never runs without one.
func guard(cmd *exec.Cmd) (*Group, error) {
	badge, unused, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_ = unused.Close()
	defer badge.Close()
	group := &Group{watchdog: exec.Command("/bin/sh", "-c", watchdogScript)}
	group.watchdog.Env = []string{}
	for _, each := range []*exec.Cmd{group.watchdog, cmd} {
		Detach(each) // a session of its own also keeps it from our terminal and its Ctrl-C
		each.ExtraFiles = []*os.File{badge}
	}
	if group.lifeline, err = group.watchdog.StdinPipe(); err == nil {
		err = group.watchdog.Start()
	}
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		group.stopGuarding()
		return nil, err
	}
	group.leader = cmd.Process.Pid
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
	g.stopGuarding()
}

func (g *Group) stopGuarding() {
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

// WrapBatchFile does nothing: only Windows has batch files.
func WrapBatchFile(*exec.Cmd) error { return nil }
