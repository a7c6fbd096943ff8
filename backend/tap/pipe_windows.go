package tap

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// outputPipe is an anonymous pipe, which takes no deadline.
type outputPipe struct{ *os.File }

func (p outputPipe) interrupt() {
	p.withHandle(func(handle uintptr) { _ = windows.CancelIoEx(windows.Handle(handle), nil) })
}

func (p outputPipe) resume() bool {
	var waiting uint32
	p.withHandle(func(handle uintptr) {
		_, _, _ = peekNamedPipe.Call(handle, 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
	})
	return waiting > 0
}

// withHandle does nothing once the pipe is closed.
func (p outputPipe) withHandle(use func(handle uintptr)) {
	if raw, err := p.SyscallConn(); err == nil {
		_ = raw.Control(use)
	}
}
