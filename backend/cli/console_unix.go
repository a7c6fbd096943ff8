//go:build !windows

package cli

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func enableEscapes(*os.File) bool { return true }

// restOfPaste reads until the terminal has been silent for a tenth of a second.
func restOfPaste(terminal *os.File) (string, error) {
	fd := int(terminal.Fd())
	before, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return "", err
	}
	// Line editing would hold back a last line that has no line break.
	unedited := *before
	unedited.Lflag &^= unix.ICANON
	unedited.Cc[unix.VMIN] = 0
	unedited.Cc[unix.VTIME] = 1
	if err := unix.IoctlSetTermios(fd, setTermios, &unedited); err != nil {
		return "", err
	}
	var rest []byte
	chunk := make([]byte, fullLine)
	for {
		// Not through the file, which waits for good if the terminal was left non-blocking.
		count, err := unix.Read(fd, chunk)
		if count > 0 {
			rest = append(rest, chunk[:count]...)
		} else if !errors.Is(err, unix.EINTR) {
			return string(rest), unix.IoctlSetTermios(fd, setTermios, before)
		}
	}
}
