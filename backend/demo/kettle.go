package demo

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const kettleURI = "shop://kettle"

// kettleReading follows the clock: half a minute of heating, then as long of cooling.
func kettleReading() string {
	const coolest, half = 70, 30
	second := time.Now().Unix() % (2 * half)
	return fmt.Sprintf(`{"celsius":%d,"heating":%t}`, coolest+min(second, 2*half-second), second < half)
}

// kettle announces each new reading, from the first subscription until the last client has left.
type kettle struct {
	server *mcp.Server

	mu      sync.Mutex
	ticking bool
}

func (k *kettle) subscribe(ctx context.Context, req *mcp.SubscribeRequest) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if req.Params.URI == kettleURI && !k.ticking {
		k.ticking = true
		go k.announce(context.WithoutCancel(ctx))
	}
	return nil
}

func (k *kettle) announce(ctx context.Context) {
	for k.hasClients() {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
		_ = k.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: kettleURI}) // the next one makes up for it
	}
}

func (k *kettle) hasClients() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.ticking = false
	for range k.server.Sessions() {
		k.ticking = true
	}
	return k.ticking
}
