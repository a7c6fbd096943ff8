//go:build unix

package platform

import "os/exec"

// Shell returns a command that has the system's shell run a line as it was typed.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }
