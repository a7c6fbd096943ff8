package platform

import (
	"os"

	"golang.org/x/sys/unix"
)

// Unread reports whether bytes written to a pipe still wait to be read.
func Unread(pipe *os.File) bool {
	waiting := 0
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { waiting, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return waiting > 0
}
