package model

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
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

// Ask streams one reply. It asks again after a failure that may pass, but never once a token has arrived.
// It is safe to call concurrently.
func (e Endpoint) Ask(ctx context.Context, request Request, onDelta func(Delta)) (Reply, error) {
	if onDelta == nil {
		onDelta = func(Delta) {}
	}
	speech, err := e.dialect()
	if err != nil {
		return Reply{}, err
	}
	if err := e.check(request); err != nil {
		return Reply{}, err
	}
	for retries := 0; ; retries++ {
		arriving := newDraft(request, onDelta)
		exchange, failed := e.attempt(ctx, speech, arriving)
		reply := arriving.reply(e, failed == nil)
		reply.Retries, reply.Exchange = retries, exchange
		switch {
		case failed == nil:
			return reply, nil
		case ctx.Err() != nil:
			return reply, ctx.Err()
		case arriving.hasBegun || retries == maxRetries:
			return reply, e.explain(failed, exchange, request.Tools)
		}
		if request.Temperature != nil && failed.refusesTemperature() {
			request.Temperature = nil
			onDelta(Delta{Waiting: "the model takes no temperature; asking again without one"})
			continue
		}
		if change := speech.adapt(failed); change != "" {
			onDelta(Delta{Waiting: change})
			continue
		}
		pause, isWorthIt := failed.pause(retries)
		if !isWorthIt {
			return reply, e.explain(failed, exchange, request.Tools)
		}
		onDelta(Delta{Waiting: fmt.Sprintf("%s; asking again in %s", e.mask(failed.what), pause.Round(time.Millisecond))})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}

// Models returns the ids of the models that the endpoint has for chat, in its order. It needs no ID.
func (e Endpoint) Models(ctx context.Context) ([]string, error) {
	const maxPages = 50
	speech, err := e.dialect()
	if err != nil {
		return nil, err
	}
	var ids, cursors []string
	for cursor := ""; !slices.Contains(cursors, cursor) && len(cursors) < maxPages; {
		cursors = append(cursors, cursor)
		page, err := e.page(ctx, speech, speech.listQuery(cursor))
		if err != nil {
			return nil, err
		}
		var found []string
		found, cursor = speech.listed(page)
		ids = append(ids, found...)
	}
	return xslices.Unique(xslices.Filter(ids, func(id string) bool { return id != "" })), nil
}

func (e Endpoint) page(ctx context.Context, speech dialect, query url.Values) (gjson.Result, error) {
	exchange, failed := e.send(ctx, speech, call{path: "models", query: query, silence: listSilence})
	if ctx.Err() != nil {
		return gjson.Result{}, ctx.Err()
	}
	if failed == nil && wire.CheckJSON(exchange.Response) != nil {
		failed = notThisAPI("the answer is not a list of models")
	}
	if failed != nil {
		return gjson.Result{}, e.explain(failed, exchange, nil)
	}
	page := gjson.Parse(exchange.Response)
	if page.Get("error").Type != gjson.Null {
		return page, e.explain(reported(page), exchange, nil)
	}
	return page, nil
}
