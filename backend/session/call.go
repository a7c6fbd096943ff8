package session

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// Request is a call to make.
type Request struct {
	CallID  int64
	Method  string
	Params  string        // JSON, sent as it is but for our keys in _meta
	Timeout time.Duration // zero for the server's own
	// Composed says that the user wrote the method and params by hand.
	Composed bool
	// Tool is the definition of the tool that is called, when it is listed.
	Tool *registry.Definition
	// AsTask asks a 2025-11-25 server that has tasks to run the tool as one.
	// Since 2026 the server alone decides.
	AsTask bool
	// OnTask receives each status of the task that the call has become.
	OnTask func(wire.Task)
}

// call is a Request under way.
type call struct {
	id            int64
	method        string
	progressToken string
	ctx           context.Context
	abort         context.CancelCauseFunc
	clock         *clock
	tool          *registry.Definition
	onTask        func(wire.Task)
	taskID        string        // under Session.mu
	over          chan struct{} // closed when Do returns
	nudge         chan struct{} // the task has news
}

func (c *call) poke() {
	select {
	case c.nudge <- struct{}{}:
	default:
	}
}

// errCallOver ends the context of a call that has run its course.
var errCallOver = errors.New("the call is over")

// Do makes a call and returns the server's final reply, after whatever rounds
// of questions or polling that takes. It is nil for a message that is due none.
func (s *Session) Do(ctx context.Context, request Request) (*wire.Reply, error) {
	ctx, cancel := s.during(ctx)
	defer cancel(errCallOver) // drops the call's open questions
	if s.listening != nil {
		select {
		case <-s.listening:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	limit := cmp.Or(request.Timeout, s.setup.Server.CallTimeout())
	current := &call{
		id: request.CallID, method: request.Method, ctx: ctx, abort: cancel, progressToken: strconv.FormatInt(request.CallID, 10),
		tool: request.Tool, onTask: request.OnTask, nudge: make(chan struct{}, 1), over: make(chan struct{}),
	}
	defer close(current.over)
	if token := gjson.Get(request.Params, "_meta.progressToken"); token.Exists() {
		current.progressToken = token.String()
	}
	current.clock = startClock(limit, func() { cancel(timedOut(wire.StageCall, "the reply", limit)) })
	defer current.clock.stop()

	s.mu.Lock()
	s.calls[current] = struct{}{}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.calls, current)
	}()
	switch {
	case request.Method == Raw:
		return s.sendRaw(current, request.Params)
	case isNotification(request.Method):
		return nil, s.sendUnanswered(current, notification(request.Method, request.Params))
	case !request.Composed && (request.Method == wire.Subscribe || request.Method == wire.Unsubscribe):
		return s.setSubscription(current, gjson.Get(request.Params, "uri").Str, request.Method == wire.Subscribe)
	case request.AsTask && s.Info().Protocol == wire.Revision20251125 && s.Info().Capabilities.Get("tasks.requests.tools.call").Exists():
		request.Params = wire.SetIfAbsent(request.Params, "task", "{}")
	case request.AsTask && !s.modern():
		s.log(current, wire.Warning, "The server does not declare that it runs tools as tasks, so this is an ordinary call.")
	}
	reply, err := s.rounds(current, request.Params)
	if err != nil {
		return nil, err
	}
	if task, ok := s.taskOf(reply, request.Params); ok {
		return s.follow(current, task)
	}
	return reply, nil
}

// Ended reports whether the session has died or been closed.
func (s *Session) Ended() bool { return s.life.Err() != nil }
