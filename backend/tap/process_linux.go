package tap

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// diesWithUs passes on the one signal that cannot be caught.
func diesWithUs() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// widen lets a large frame through in fewer turns, where the system allows it.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, slabBytes) })
	}
}
