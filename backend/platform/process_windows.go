package platform

import (
	"errors"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Group is a process and all that it starts.
type Group struct{ job windows.Handle }

// StartGroup starts cmd in a Job Object, which Windows ends when our handle
// to it closes, however we exit.
func StartGroup(cmd *exec.Cmd) (*Group, error) {
	Detach(cmd)
	if err := WrapBatchFile(cmd); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	group := &Group{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		group.Close()
		return nil, err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err = errors.Join(err, assignErr); err != nil {
		group.Close()
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return group, nil
}

// WrapBatchFile has cmd start cmd.exe itself, where Windows would do so with the wrong quoting.
func WrapBatchFile(cmd *exec.Cmd) error {
	script, _ := exec.LookPath(cmd.Path) // which adds the extension; starting reports a missing program
	if !IsBatchFile(script) {
		return nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CmdLine, err = BatchLine(Absolute(script), cmd.Args[1:])
	cmd.Path = filepath.Join(system, "cmd.exe")
	return err
}

// Terminate is Kill: Windows has no gentler way for a program with no console.
func (g *Group) Terminate() { g.Kill() }

// Kill ends every member at once.
func (g *Group) Kill() { _ = windows.TerminateJobObject(g.job, 1) }

// Empty is true, since Terminate leaves nothing to wait for.
func (g *Group) Empty() bool { return true }

// Close kills what is left of the group.
func (g *Group) Close() { _ = windows.CloseHandle(g.job) }

// Detach makes cmd start away from our console.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags = windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP
}

// Alive reports whether a process exists.
func Alive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer func() { _ = windows.CloseHandle(process) }()
	state, _ := windows.WaitForSingleObject(process, 0)
	return state == uint32(windows.WAIT_TIMEOUT)
}
