package session

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"patchbay/backend/wire"
)

// serve answers a request from the server.
func (s *Session) serve(owner *call, request wire.Message) {
	received := time.Now()
	question := Question{Method: request.Method, Params: request.Params}
	personal := request.Method == Elicit || request.Method == Sample
	ctx := s.life
	if owner != nil && personal {
		ctx = owner.ctx
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	untrack := s.track(request.ID.Raw, &openQuestion{owner: owner, withdraw: withdraw})
	s.mu.Lock()
	crowded := len(s.questions) > mostOpenQuestions
	s.mu.Unlock()
	var wait func() (Answer, error)
	switch {
	case crowded:
		wait = ready(Answer{Code: wire.CodeInternal, Message: fmt.Sprintf("More than %d requests are open", mostOpenQuestions)})
	case personal && request.Params.Get("task").Exists() && s.Info().Protocol == wire.Revision20251125:
		wait = ready(s.startOwnTask(owner, question))
	default:
		wait = s.put(ctx, owner, question)
	}
	s.settleLater(wait, func(answer Answer, err error) {
		untrack()
		if errors.Is(err, errWithdrawn) || s.life.Err() != nil {
			return
		}
		if err != nil && owner != nil {
			// A question that cannot be answered ends its call.
			owner.abort(err)
			// The server should not wait, but must hear of the call's cancellation first.
			<-owner.over
			answer = Dismissal(request.Method, "cancel")
		}
		s.respond(owner, request, answer, time.Since(received))
	})
}

func ready(answer Answer) func() (Answer, error) {
	return func() (Answer, error) { return answer, nil }
}

func (s *Session) respond(owner *call, request wire.Message, answer Answer, latency time.Duration) {
	frame := &wire.Frame{Kind: wire.Result, Method: request.Method, RPCID: request.ID.Raw, Latency: latency}
	value := answer.Result
	if value == "" {
		frame.Kind, value = wire.Error, wire.Object("code", strconv.Itoa(answer.Code), "message", wire.Quote(answer.Message))
	}
	frame.Body = wire.Object("jsonrpc", `"2.0"`, "id", request.ID.Raw, string(frame.Kind), value)
	s.post(owner, frame)
}
