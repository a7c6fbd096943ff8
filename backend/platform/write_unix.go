//go:build unix

package platform

import (
	"os"
	"syscall"
)

// WriteNow writes as much as a pipe from os.Pipe takes without waiting, and returns how much that was.
func WriteNow(pipe *os.File, data []byte) (written int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		// An error is left for the write of the rest to meet.
		_ = raw.Write(func(fd uintptr) (done bool) {
			written, _ = syscall.Write(int(fd), data)
			return true
		})
	}
	return max(written, 0)
}
