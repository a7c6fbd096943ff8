package session

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// The methods by which a server asks a person.
const (
	Elicit = "elicitation/create"
	Sample = "sampling/createMessage"
)

// mostOpenQuestions bounds what a server can pile up in front of a person.
const mostOpenQuestions = 100

var errWithdrawn = errors.New("the server withdrew the question")

// Question is an elicitation or a sampling request.
type Question struct {
	CallID int64 // zero when it belongs to the server
	Method string
	Params gjson.Result
}

// Answer is a result, or else an error.
type Answer struct {
	Result  string // JSON
	Code    int
	Message string
}

// Dismissal is the answer to a question that the person turns down. action is
// "decline" or "cancel".
func Dismissal(method, action string) Answer {
	if method == Elicit {
		return Answer{Result: wire.Object("action", wire.Quote(action))}
	}
	return Answer{Code: wire.CodeUserRejected, Message: "User rejected the sampling request"}
}

type openQuestion struct {
	owner    *call
	withdraw context.CancelCauseFunc
}

// put opens a question at once, so that questions keep their order, and
// returns a function that waits for its answer.
func (s *Session) put(ctx context.Context, owner *call, method string, params gjson.Result) (wait func() (Answer, error)) {
	if answer, ok := s.answerAlone(method); ok {
		return func() (Answer, error) { return answer, nil }
	}
	question := Question{Method: method, Params: params}
	// A question with no owner may be any call's, so every clock stops for it.
	var resumes []func()
	s.mu.Lock()
	for candidate := range s.calls {
		if owner == nil || candidate == owner {
			resumes = append(resumes, candidate.clock.pause())
		}
	}
	s.mu.Unlock()
	if owner != nil {
		question.CallID = owner.id
	}
	answer := s.setup.Ask(ctx, question)
	return func() (Answer, error) {
		for _, resume := range resumes {
			defer resume()
		}
		return answer()
	}
}

// answerAlone answers what needs no person.
func (s *Session) answerAlone(method string) (Answer, bool) {
	switch method {
	case Elicit, Sample:
		return Answer{}, false
	case "ping":
		return Answer{Result: "{}"}, true
	}
	return Answer{Code: wire.CodeMethodNotFound, Message: "Method not found: " + method}, true
}

// serve answers a request from the server.
func (s *Session) serve(owner *call, request wire.Message) {
	received, id := time.Now(), request.ID.Raw
	ctx := s.life
	if owner != nil {
		ctx = owner.ctx
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	s.mu.Lock()
	crowded := len(s.questions) >= mostOpenQuestions
	question := &openQuestion{owner: owner, withdraw: withdraw}
	if !crowded {
		s.questions[id] = question
	}
	s.mu.Unlock()
	wait := func() (Answer, error) {
		return Answer{Code: wire.CodeInternal, Message: "More than " + strconv.Itoa(mostOpenQuestions) + " requests are open"}, nil
	}
	if !crowded {
		wait = s.put(ctx, owner, request.Method, request.Params)
	}
	started := s.spawn(func() {
		defer withdraw(nil)
		answer, err := wait()
		s.mu.Lock()
		if s.questions[id] == question {
			delete(s.questions, id)
		}
		s.mu.Unlock()
		if err != nil {
			if errors.Is(err, errWithdrawn) || s.life.Err() != nil {
				return
			}
			answer = Dismissal(request.Method, "cancel") // its call has ended; the server should not wait
		}
		s.respond(owner, request, answer, time.Since(received))
	})
	if !started {
		withdraw(ErrClosed)
		_, _ = wait()
	}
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

func (s *Session) withdraw(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if question := s.questions[id]; question != nil {
		question.withdraw(errWithdrawn)
	}
}
