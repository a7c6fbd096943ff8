package session

import (
	"context"
	"errors"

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
	// Confirms says that accepting a URL means "I am done there", and not
	// "I am going there": the call goes on at once.
	Confirms bool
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
func (s *Session) put(ctx context.Context, owner *call, question Question) (wait func() (Answer, error)) {
	if question.Method != Elicit && question.Method != Sample {
		return func() (Answer, error) { return s.answerAlone(ctx, question) }
	}
	if question.Method == Elicit && s.Info().Protocol != "" && !s.speaks(wire.Revision20250618) {
		s.warnOnce(owner, "The server sent an elicitation, which revision "+s.Info().Protocol+" does not have. Hosts will refuse it.")
	}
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
func (s *Session) answerAlone(ctx context.Context, question Question) (Answer, error) {
	switch {
	case question.Method == "ping":
		return Answer{Result: "{}"}, nil
	case question.Method == "roots/list":
		return Answer{Result: s.roots()}, nil
	case s.ownTaskRequest(question.Method):
		return s.answerAboutTask(ctx, question.Method, question.Params)
	}
	return unknownMethod(question.Method), nil
}

func unknownMethod(method string) Answer {
	return Answer{Code: wire.CodeMethodNotFound, Message: "Method not found: " + method}
}

// settleLater passes a question's answer to then, in the background.
func (s *Session) settleLater(wait func() (Answer, error), then func(Answer, error)) {
	if settle := func() { then(wait()) }; !s.spawn(settle) {
		go settle() // the session has ended, and with it the question
	}
}

// track lets the server withdraw a question by a key, until untrack.
func (s *Session) track(key string, question *openQuestion) (untrack func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.questions[key] = question
	return func() {
		question.withdraw(nil)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.questions[key] == question {
			delete(s.questions, key)
		}
	}
}

func (s *Session) withdraw(key string, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if question := s.questions[key]; question != nil {
		question.withdraw(cause)
	}
}
