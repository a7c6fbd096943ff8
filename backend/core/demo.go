package core

import (
	"context"

	"patchbay/backend/config"
)

// Both programs serve the demo, so its command runs whichever one is running.
const (
	demoName    = "demo"
	demoCommand = "patchbay demo"
)

func isDemo(server config.Server) bool {
	return server.Command == "patchbay" && len(server.Args) > 0 && server.Args[0] == "demo"
}

// AddDemo saves the built-in server, unless it is saved, and returns its name.
func (c *Core) AddDemo(ctx context.Context) (string, error) {
	saved, err := c.store.Servers()
	if err != nil {
		return "", err
	}
	for _, server := range saved {
		if isDemo(server.Definition) {
			return server.Definition.Name, nil
		}
	}
	server, err := c.ParseServer(demoCommand)
	if err == nil {
		_, err = c.SaveServer(ctx, Edit{Server: server})
	}
	return server.Name, err
}
