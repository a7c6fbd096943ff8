package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strconv"
	"strings"
	"sync"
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
	over          chan struct{} // closed when Do returns
	taskNews      chan struct{} // the server has announced a change of its task
	warned        warnings
}

// callSet is the calls under way, with what a server's message can know each by.
type callSet struct {
	mu     sync.Mutex
	claims map[*call]wire.Claim
}

// put adds a call, or notes the task that it has become.
func (c *callSet) put(current *call, taskID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.claims[current] = wire.Claim{Task: taskID, ProgressToken: current.progressToken}
}

// taskOf returns the id of the task that a call has become, or "".
func (c *callSet) taskOf(current *call) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.claims[current].Task
}

func (c *callSet) remove(current *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.claims, current)
}

func (c *callSet) ownerOf(message wire.Message, owners wire.Owners[call]) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	owners.Calls = maps.All(c.claims)
	return owners.Of(message)
}

// pauseClocks stops a call's clock for a question. One with no owner may be any
// call's, so every clock stops for it.
func (c *callSet) pauseClocks(owner *call) (resumes []func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for candidate := range c.claims {
		if owner == nil || candidate == owner {
			resumes = append(resumes, candidate.clock.pause())
		}
	}
	return resumes
}

// errCallOver ends the context of a call that has run its course.
var errCallOver = errors.New("the call is over")

// Do makes a call and returns the server's final reply, after whatever rounds
// of questions or polling that takes. It is nil for a message that is due none.
func (s *Session) Do(ctx context.Context, request Request) (*wire.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(errCallOver) // drops the call's open questions
	detach := context.AfterFunc(s.rpc.life, func() { cancel(context.Cause(s.rpc.life)) })
	defer detach()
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
		tool: request.Tool, onTask: request.OnTask, taskNews: make(chan struct{}, 1), over: make(chan struct{}),
	}
	defer close(current.over)
	if token := gjson.Get(request.Params, "_meta.progressToken"); token.Exists() {
		current.progressToken = token.String()
	}
	current.clock = startClock(limit, func() { cancel(timedOut(wire.StageCall, "the reply", limit)) })
	defer current.clock.stop()

	s.calls.put(current, "")
	defer s.calls.remove(current)
	reply, err := s.run(current, request)
	if reply != nil {
		reply.Judged = current.warned.pending()
	}
	return reply, err
}

func (s *Session) run(current *call, request Request) (*wire.Reply, error) {
	switch {
	case request.Method == Raw:
		return s.rpc.sendRaw(current, request.Params)
	case strings.HasPrefix(request.Method, "notifications/"):
		return nil, s.rpc.sendUnanswered(current, notification(request.Method, request.Params))
	case !request.Composed && (request.Method == wire.Subscribe || request.Method == wire.Unsubscribe):
		return s.subscriber.set(current, gjson.Get(request.Params, "uri").Str, request.Method == wire.Subscribe)
	case request.AsTask:
		request.Params = s.askForTask(current, request)
	}
	reply, err := s.rounds(current, request.Params)
	if err != nil {
		return nil, err
	}
	if task, ok := s.taskOf(reply, request.Params); ok {
		return s.follow(current, task)
	}
	if request.AsTask && s.rpc.modern() && !reply.IsError {
		s.missTask(current)
	}
	return reply, nil
}
