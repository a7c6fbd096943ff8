package core

import "context"

// Restart cancels the server's calls, ends its session and opens another. Unlike
// Disconnect, it keeps the subscriptions and Watch.
func (c *Core) Restart(ctx context.Context, name string) error {
	p, err := c.knownPeer(name)
	if err != nil {
		return err
	}
	p.hangUp()
	return c.Connect(ctx, name)
}
