package core

import (
	"errors"
	"strconv"

	"patchbay/backend/config"
)

// ParseServer reads a pasted command or URL, and suggests a free name.
func (c *Core) ParseServer(text string) (config.Server, error) {
	server, err := config.ParseTarget(text)
	if err != nil {
		return server, invalid("%w", err)
	}
	server = server.WithGaps()
	name := server.SuggestName()
	if isDemo(server) {
		name = demoName
	}
	server.Name = name
	for n := 2; ; n++ {
		if _, err := c.saved(server.Name); err != nil {
			return server, nil
		}
		server.Name = name + "-" + strconv.Itoa(n)
	}
}

// Use readies a server for this run and returns the name that it goes by.
// text is a saved name, a URL or a command line; extra is laid over it.
func (c *Core) Use(text string, extra config.Server) (string, error) {
	saved, err := c.saved(text)
	name, server := text, saved.Definition
	unsaved := c.configured(text)
	if unsaved == nil && errors.Is(err, ErrNotFound) {
		if text == demoName {
			text = demoCommand
		}
		if server, err = config.ParseTarget(text); err == nil {
			err = server.Overlay(extra).Check()
		}
		if err != nil {
			return "", invalid("%w", err)
		}
		if unsaved = &server; name != demoName {
			public, _ := server.Overlay(extra).Hide(config.OnlySecrets)
			name = public.Target()
		}
	} else if unsaved == nil && err != nil {
		return "", err
	}
	p := c.peer(name)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unsaved, p.extra = unsaved, extra
	return name, nil
}

// UseConfig makes the servers of a host's file known to Use for this run, ahead
// of saved ones, and returns them. It saves nothing.
func (c *Core) UseConfig(path string) ([]config.Server, error) {
	entries, err := readEntries(ImportSource{Path: path})
	var servers []config.Server
	named := names{}
	for _, entry := range entries {
		if entry.Skipped == "" {
			entry.Server.Name = named.claim(nameFor(entry.Server), nil)
			servers = append(servers, entry.Server)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fromFile = append(c.fromFile, servers...)
	return servers, err
}

func (c *Core) configured(name string) *config.Server {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, server := range c.fromFile {
		if server.Name == name {
			return &server
		}
	}
	return nil
}
