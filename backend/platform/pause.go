package platform

import (
	"context"
	"time"
)

// Pause reports whether the time passed before ctx ended.
func Pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
