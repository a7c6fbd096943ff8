package core

import (
	"context"

	"patchbay/backend/config"
	"patchbay/backend/session"
)

// Link is what Restart would act on.
type Link struct {
	Connected bool `json:"connected"`
	Process   bool `json:"process"` // as against an address
}

// Link describes a server, saved or not.
func (c *Core) Link(name string) (Link, error) {
	p, err := c.knownPeer(name)
	if err != nil {
		return Link{}, err
	}
	definition := p.unsavedServer()
	if definition == nil {
		saved, _ := c.saved(name) // knownPeer has found it
		definition = &saved.Definition
	}
	return Link{Connected: p.link.State().Status == session.Connected, Process: definition.Transport == config.Stdio}, nil
}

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
