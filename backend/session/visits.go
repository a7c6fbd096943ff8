package session

import (
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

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
		defer s.track(key, &openQuestion{owner: current, withdraw: complete})()
		waits = append(waits, s.put(ctx, current, Question{Method: Elicit, Params: visit, Confirms: true}))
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
