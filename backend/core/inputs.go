package core

import (
	"context"

	"patchbay/backend/config"
)

// FillInputs asks for each input that a server of Use still lacks. The answers
// hold for this run, and a saved server keeps them where it can.
func (c *Core) FillInputs(ctx context.Context, name string, ask func(input config.Input, secret bool) (string, error)) (notice string, err error) {
	p := c.peer(name)
	server, saved, unreadable := p.definition(ctx)
	if unreadable != nil {
		return "", unreadable
	}
	var answers []config.Input
	for _, input := range server.Missing() {
		if input.Value, err = ask(input, server.WantsSecret(input.Name)); err != nil {
			return "", err
		}
		if input.Value != "" {
			answers = append(answers, input)
		}
	}
	p.mu.Lock()
	p.extra.Inputs = append(p.extra.Inputs, answers...)
	p.mu.Unlock()
	if saved == nil || answers == nil {
		return "", nil
	}
	// From the saved form, which has none of this run's other settings.
	if server, err = p.restore(ctx, *saved, saved.Definition); err == nil {
		notice, err = c.SaveServer(ctx, Edit{PreviousName: name, Server: server.Overlay(config.Server{Inputs: answers})})
	}
	if err != nil {
		return "The answers hold for this run only: " + err.Error(), ctx.Err()
	}
	return notice, nil
}
