package session

import (
	"context"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"patchbay/backend/wire"
)

// mostRounds stops a server that asks for input without end.
const mostRounds = 100

// Request is a call to make.
type Request struct {
	CallID int64
	Method string
	Params string // JSON, sent as it is but for our keys in _meta
}

// call is a Request under way.
type call struct {
	id            int64
	method        string
	progressToken string
	ctx           context.Context
	clock         *clock
}

// Do makes a call and returns the server's final reply, after whatever rounds
// of questions that takes.
func (s *Session) Do(ctx context.Context, request Request) (*wire.Reply, error) {
	ctx, cancel := s.during(ctx)
	defer cancel(context.Canceled) // drops the call's open questions
	limit := s.setup.Server.CallTimeout()
	current := &call{id: request.CallID, method: request.Method, ctx: ctx, progressToken: strconv.FormatInt(request.CallID, 10)}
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
	return s.rounds(current, request.Params)
}

// rounds repeats a request with the answers that each reply asks for.
func (s *Session) rounds(current *call, original string) (*wire.Reply, error) {
	params := original
	for round := range mostRounds {
		reply, err := s.request(current.ctx, current, current.method, params)
		if err != nil || reply.IsError || !s.modern() || reply.Value.Get("resultType").Str != "input_required" {
			return reply, err
		}
		requests, state := reply.Value.Get("inputRequests"), reply.Value.Get("requestState")
		responses, err := s.answerAll(current, requests)
		if err != nil {
			return nil, err
		}
		if responses == "" {
			if !state.Exists() {
				return nil, wire.Failf(wire.StageCall, "the server's result is input_required, with neither inputRequests nor requestState")
			}
			pause(current.ctx, time.Duration(min(round, 10))*50*time.Millisecond) // the server is shedding load
		}
		params = wire.Set(wire.Set(original, "inputResponses", responses), "requestState", state.Raw)
	}
	return nil, wire.Failf(wire.StageCall, "the server still asked for input after the limit of %d rounds", mostRounds)
}

// answerAll puts one round's questions, in the server's order, and returns the
// answers by their keys; "" when there are none.
func (s *Session) answerAll(current *call, requests gjson.Result) (string, error) {
	if !requests.IsObject() {
		return "", nil
	}
	var members []string
	var questions []gjson.Result
	for key, request := range requests.ForEach {
		members, questions = append(members, key.Str, ""), append(questions, request)
	}
	if len(questions) == 0 {
		return "", nil
	}
	group, ctx := errgroup.WithContext(current.ctx)
	for i, request := range questions {
		wait := s.put(ctx, current, request.Get("method").Str, request.Get("params"))
		group.Go(func() error {
			answer, err := wait()
			if err == nil && answer.Result == "" {
				// A round has no way to carry a refusal, so the call ends here.
				return &Refusal{Reason: answer.Message, ByUser: answer.Code == wire.CodeUserRejected}
			}
			members[2*i+1] = answer.Result
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return "", err
	}
	return wire.Object(members...), nil
}

// Refusal ends a call whose question could not, or would not, be answered.
type Refusal struct {
	Reason string
	ByUser bool
}

func (r *Refusal) Error() string { return "the server's question was not answered: " + r.Reason }

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
