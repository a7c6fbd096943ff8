package platform

import (
	"os/exec"
	"syscall"
)

// Shell returns a command that has the system's shell run a line as it was typed.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	// Go would put a backslash before each quote, which cmd.exe does not understand.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}
