package pool

import (
	"context"
	"sync"
	"time"
)

// longestTurn keeps a server that hangs, or waits for a download, from holding up the others.
const longestTurn = time.Second

// turns lets only so many processes start at once. Fifty that start together are
// ready no sooner, and leave the window no processor. A nil one holds up nobody.
type turns chan struct{}

// take waits for a turn. It lasts until end is called, or for longestTurn.
func (t turns) take(ctx context.Context) (end func(), err error) {
	if t == nil {
		return func() {}, nil
	}
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	end = sync.OnceFunc(func() { <-t })
	time.AfterFunc(longestTurn, end)
	return end, nil
}
