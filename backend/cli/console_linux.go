package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// flushInput drops what the terminal holds unread, a half-typed line included.
func flushInput(terminal *os.File) {
	_ = unix.IoctlSetInt(int(terminal.Fd()), unix.TCFLSH, unix.TCIFLUSH) // the read that follows reports a broken terminal
}

const getTermios, setTermios = unix.TCGETS, unix.TCSETS
