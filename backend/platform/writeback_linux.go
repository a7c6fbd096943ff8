package platform

import (
	"os"

	"golang.org/x/sys/unix"
)

// StartWriteback has the system begin to put a file on the disk, so that a later sync has less to wait for.
// It opens and closes the file, which would end this process's POSIX locks on it.
func StartWriteback(path string) {
	if file, err := os.Open(path); err == nil {
		_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // it is only a hint
		_ = file.Close()
	}
}
