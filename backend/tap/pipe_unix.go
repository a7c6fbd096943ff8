//go:build !windows

package tap

import (
	"os"
	"time"

	"patchbay/backend/platform"
)

type outputPipe struct{ *os.File }

func (p outputPipe) interrupt() { _ = p.SetReadDeadline(time.Now()) }

func (p outputPipe) resume() bool {
	return p.SetReadDeadline(time.Time{}) == nil && platform.Unread(p.File)
}
