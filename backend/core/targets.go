package core

import (
	"errors"
	"slices"
	"strconv"
	"strings"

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
// text is a name of UseConfig, a saved name, a URL or a command line; extra is laid over it.
func (c *Core) Use(text string, extra config.Server) (string, error) {
	name, server, isSaved, err := c.find(text, extra)
	if err != nil {
		return "", err
	}
	if err := config.CheckInputs(extra.Inputs, server.Overlay(extra)); err != nil {
		return "", invalid("%w", err)
	}
	p := c.peer(name)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unsaved, p.extra = &server, extra; isSaved {
		p.unsaved = nil
	}
	return name, nil
}

func (c *Core) find(text string, extra config.Server) (name string, server config.Server, isSaved bool, err error) {
	c.mu.Lock()
	fromFile := c.fromFile
	c.mu.Unlock()
	if at := slices.IndexFunc(fromFile, func(entry Candidate) bool { return entry.Server.Name == text }); at >= 0 {
		if fromFile[at].Standing == Skipped {
			err = invalid("%s cannot be used: %s", text, fromFile[at].Skipped)
		}
		return text, fromFile[at].Server, false, err
	}
	if saved, err := c.saved(text); !errors.Is(err, ErrNotFound) {
		return text, saved.Definition, true, err
	}
	line := text
	if text == demoName {
		line = demoCommand
	} else if fromFile != nil && !strings.ContainsAny(text, ` /\`) { // a mistyped name must not run as a command
		return "", server, false, invalid("%s has no server called %q", fromFile[0].Path, text)
	}
	if server, err = config.ParseTarget(line); err == nil {
		err = server.Overlay(extra).Check()
	}
	if err != nil {
		return "", server, false, invalid("%w", err)
	}
	if text != demoName {
		public, _ := server.Overlay(extra).Hide()
		text = public.Target()
	}
	return text, server, false, nil
}

// UseConfig makes the servers of a host's file known to Use for this run, ahead
// of saved ones, and returns its entries, each server with a name of its own.
// It saves nothing.
func (c *Core) UseConfig(path string) ([]Candidate, error) {
	entries, err := readSource(ImportSource{Path: path})
	named := names{}
	for i := range entries {
		entry := &entries[i]
		if entry.Path, entry.Standing = path, Skipped; entry.Skipped == "" {
			entry.Server.Name, entry.Standing = named.claim(nameFor(entry.Server), nil), New
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fromFile = entries
	return entries, err
}
