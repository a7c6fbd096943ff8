package platform

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// ExceptIgnoredHangup leaves out SIGHUP if this process was started to ignore
// it, as by nohup. Catching it would undo that, for children too.
func ExceptIgnoredHangup(signals ...os.Signal) []os.Signal {
	return slices.DeleteFunc(slices.Clone(signals), func(s os.Signal) bool { return s == syscall.SIGHUP && signal.Ignored(s) })
}
