//go:build !linux

package tap

import (
	"os"
	"syscall"
)

// Elsewhere a server learns that we were killed from the end of its input.
func diesWithUs() *syscall.SysProcAttr { return nil }

func widen(*os.File) {}
