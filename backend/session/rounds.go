package session

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// mostRounds stops a server that asks for input without end.
const mostRounds = 100

// rounds repeats a request with the answers that each reply asks for.
func (s *Session) rounds(current *call, original string) (*wire.Reply, error) {
	params := original
	for round := range mostRounds {
		reply, err := s.requestRound(current, params)
		if err != nil && round > 0 {
			return nil, final(err)
		} else if err != nil {
			return nil, err
		}
		if visits := s.visitsRequired(reply); len(visits) > 0 {
			if done, err := s.awaitVisits(current, visits); err != nil || !done {
				return reply, err
			}
			continue
		}
		if reply.IsError || !s.rpc.modern() || reply.Member("resultType").Str != "input_required" {
			return reply, nil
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
			platform.Pause(current.ctx, time.Duration(min(round, 10))*50*time.Millisecond) // the server is shedding load
		}
		params = wire.Set(wire.Set(original, "inputResponses", responses), "requestState", state.Raw)
	}
	return nil, wire.Failf(wire.StageCall, "the server still asked for input after the limit of %d rounds", mostRounds)
}

// answerAll puts one round's questions, in the server's order, and returns the
// answers by their keys; "" when there are none.
func (s *Session) answerAll(current *call, requests gjson.Result) (string, error) {
	var members []string
	var questions []gjson.Result
	for key, request := range requests.ForEach {
		members, questions = append(members, key.Str, ""), append(questions, request)
	}
	if !requests.IsObject() || len(questions) == 0 {
		return "", nil
	}
	if len(questions) > mostOpenQuestions {
		return "", wire.Failf(wire.StageCall, "the server asks more than the limit of %d questions at once", mostOpenQuestions)
	}
	group, ctx := errgroup.WithContext(current.ctx)
	for i, request := range questions {
		wait := s.answerer.put(ctx, current, Question{Method: request.Get("method").Str, Params: request.Get("params"), Confirms: true})
		group.Go(func() error {
			answer, err := wait()
			members[2*i+1] = answer.Result
			return cmp.Or(err, answer.refusal())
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

// refusal is the error of an answer that is no result. Since 2026 an answer has
// no way to carry one, so the call ends.
func (a Answer) refusal() error {
	if a.Result != "" {
		return nil
	}
	return &Refusal{Reason: a.Message, ByUser: a.Code == wire.CodeUserRejected}
}

var errVisitComplete = errors.New("the server says that the visit is complete")

// visitsRequired returns the pages that a 2025-11-25 server wants the user to
// visit before it will run a request.
func (s *Session) visitsRequired(reply *wire.Reply) []gjson.Result {
	if s.Info().Protocol != wire.Revision20251125 || reply.Code() != wire.CodeURLRequired {
		return nil
	}
	return reply.Value.Get("data.elicitations").Array()
}

// awaitVisits reports whether the user, or the server's notification, has said
// of every page that it is done.
func (s *Session) awaitVisits(current *call, visits []gjson.Result) (done bool, err error) {
	round, endRound := context.WithCancel(current.ctx)
	defer endRound()
	var waits []func() (Answer, error)
	for _, visit := range visits[:min(len(visits), mostOpenQuestions)] {
		ctx, complete := context.WithCancelCause(round)
		key := visitKey(visit)
		defer s.answerer.track(key, &openQuestion{owner: current, withdraw: complete})()
		waits = append(waits, s.answerer.put(ctx, current, Question{Method: Elicit, Params: visit, Confirms: true}))
	}
	done = true
	for _, wait := range waits {
		answer, err := wait()
		if !errors.Is(err, errVisitComplete) && gjson.Get(answer.Result, "action").Str != "accept" {
			done = false
			endRound()
		}
	}
	return done, context.Cause(current.ctx)
}

// visitKey cannot clash with the id of a request, which is JSON.
func visitKey(params gjson.Result) string { return "visit " + params.Get("elicitationId").String() }
