package core

import (
	"context"

	"patchbay/backend/config"
)

// Unsealed returns a server's definition with its secrets in place of masks.
// A mask can hide a gap or a reference, so only this shows them all.
func (c *Core) Unsealed(ctx context.Context, name string) (config.Server, error) {
	server, _, err := c.peer(name).definition(ctx)
	return server, err
}
