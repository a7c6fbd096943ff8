package store

import (
	"os"
	"path/filepath"
)

// Deleting from SQLite takes room, for its WAL. The reserve is a file that holds
// that room, so that a full disk can still be pruned.
const (
	reserveFile  = "reserve"
	reserveBytes = 8 << 20 // a whole WAL to move into the database, and as much again
)

// keepReserve makes the reserve if it is missing. The store works without one, so it reports nothing.
func (f *folder) keepReserve() {
	file, err := os.OpenFile(filepath.Join(f.dir, reserveFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return
	}
	size, zeros := 0, make([]byte, 64<<10)
	for err == nil && size < reserveBytes {
		var written int
		written, err = file.Write(zeros)
		size += written
	}
	if err != nil {
		_ = file.Truncate(int64(size / 2)) // a small disk keeps half of its room
	}
	_ = file.Close()
	if size == 0 {
		FreeReserve(f.dir) // so that the next Open tries again
	}
}

// FreeReserve gives up the room that is kept for pruning. Prune does so itself, but a full disk may not let the store open.
func FreeReserve(dir string) { _ = os.Remove(filepath.Join(dir, reserveFile)) }

// withRoom runs a write, and again with the room that the WAL took if the disk was full.
func (f *folder) withRoom(write func() error) (err error) {
	for range 2 {
		if err = write(); !MayBeFull(err) {
			return err
		}
		_ = f.emptyWAL() // also after the last try, which has filled it; err says what is wrong
	}
	return err
}
