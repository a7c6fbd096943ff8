package watch

import (
	"context"
	"net"
	"time"

	"patchbay/backend/platform"
)

// watchPort reports each time that a port closes, or opens again. It
// only connects and hangs up, so the server's log and ours stay clean.
func watchPort(ctx context.Context, address string, turned func(open bool)) {
	const nearby, remote = 50 * time.Millisecond, 2 * time.Second
	host, _, _ := net.SplitHostPort(address)
	pause := remote
	if platform.Loopback(host) {
		pause = nearby
	}
	dial := platform.Dial(&net.Dialer{Timeout: 5 * time.Second})
	for wasOpen := true; ; {
		conn, err := dial(ctx, "tcp", address)
		if err == nil {
			_ = conn.Close()
		}
		if open := err == nil; open != wasOpen && ctx.Err() == nil {
			wasOpen = open
			turned(open)
		}
		if !platform.Pause(ctx, pause) {
			return
		}
	}
}
