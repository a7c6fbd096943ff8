package model

import (
	"context"
	"errors"
)

// Endpoint is where a model is, and how to be let in.
type Endpoint struct {
	API API
	URL string // the base, such as https://api.openai.com/v1
	ID  string // the provider's name for the model
	Key string // empty for none
}

// Asker gives a conversation's next message. onDelta may be nil, and must not block.
// With an error, the Reply has what had arrived and its Exchange. The error is ctx's, or a *wire.Failure.
type Asker interface {
	Ask(ctx context.Context, request Request, onDelta func(Delta)) (Reply, error)
}

// APIs has each of them.
var APIs = []API{OpenAI, Anthropic, Gemini}

// DefaultURL returns the vendor's own base.
func (a API) DefaultURL() string {
	return map[API]string{
		OpenAI: "https://api.openai.com/v1", Anthropic: "https://api.anthropic.com/v1", Gemini: "https://generativelanguage.googleapis.com/v1beta",
	}[a]
}

// Ask streams one reply.
func (e Endpoint) Ask(context.Context, Request, func(Delta)) (Reply, error) {
	return Reply{}, errors.ErrUnsupported
}

// Models returns the ids of the models that the endpoint has for chat. It needs no ID.
func (e Endpoint) Models(context.Context) ([]string, error) { return nil, errors.ErrUnsupported }
