package session

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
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

// answerer answers what the server asks of us, through a person where it takes one.
type answerer struct {
	rpc   *endpoint
	calls *callSet
	ask   func(context.Context, Question) (wait func() (Answer, error))
	tasks ownTasks

	mu   sync.Mutex
	open map[string]*openQuestion // by the id of the server's request, or by visitKey
}

type openQuestion struct {
	owner    *call
	withdraw context.CancelCauseFunc
}

// put opens a question at once, so that questions keep their order, and
// returns a function that waits for its answer.
func (a *answerer) put(ctx context.Context, owner *call, question Question) (wait func() (Answer, error)) {
	if why := a.rpc.undeclared(question); why != "" {
		a.rpc.warnOnce(owner, why)
		return ready(unknownMethod(question.Method))
	}
	if question.Method != Elicit && question.Method != Sample {
		return func() (Answer, error) { return a.answerAlone(ctx, question) }
	}
	resumes := a.calls.pauseClocks(owner)
	if owner != nil {
		question.CallID = owner.id
	}
	answer := a.ask(ctx, question)
	return func() (Answer, error) {
		for _, resume := range resumes {
			defer resume()
		}
		return answer()
	}
}

// answerAlone answers what needs no person.
func (a *answerer) answerAlone(ctx context.Context, question Question) (Answer, error) {
	switch {
	case question.Method == "ping":
		return Answer{Result: "{}"}, nil
	case question.Method == "roots/list":
		return Answer{Result: listRoots(a.rpc.server.Roots)}, nil
	case a.rpc.info().Protocol == wire.Revision20251125 && strings.HasPrefix(question.Method, "tasks/"):
		return a.tasks.answer(ctx, question.Method, question.Params)
	}
	return unknownMethod(question.Method), nil
}

func unknownMethod(method string) Answer {
	return Answer{Code: wire.CodeMethodNotFound, Message: "Method not found: " + method}
}

// settleLater passes a question's answer to then, in the background.
func (a *answerer) settleLater(wait func() (Answer, error), then func(Answer, error)) {
	settle := func() { then(wait()) }
	if !a.rpc.life.Go(settle) {
		go settle() // the session has ended, and with it the question
	}
}

// track lets the server withdraw a question by a key, until untrack.
func (a *answerer) track(key string, question *openQuestion) (untrack func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.open[key] = question
	return func() {
		question.withdraw(nil)
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.open[key] == question {
			delete(a.open, key)
		}
	}
}

// endedBy returns the open question that a notification ends, if any, and why.
// The cause is nil for any other kind of message.
func (a *answerer) endedBy(message wire.Message) (question *openQuestion, cause error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch message.Method {
	case "notifications/cancelled":
		return a.open[message.Params.Get("requestId").Raw], errWithdrawn
	case "notifications/elicitation/complete":
		return a.open[visitKey(message.Params)], errVisitComplete
	}
	return nil, nil
}

// serve answers a request from the server.
func (a *answerer) serve(owner *call, request wire.Message) {
	received := time.Now()
	question := Question{Method: request.Method, Params: request.Params}
	personal := request.Method == Elicit || request.Method == Sample
	ctx := a.rpc.life.Context
	if owner != nil && personal {
		ctx = owner.ctx
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	untrack := a.track(request.ID.Raw, &openQuestion{owner: owner, withdraw: withdraw})
	a.mu.Lock()
	crowded := len(a.open) > mostOpenQuestions
	a.mu.Unlock()
	var wait func() (Answer, error)
	switch {
	case crowded:
		wait = ready(Answer{Code: wire.CodeInternal, Message: fmt.Sprintf("More than %d requests are open", mostOpenQuestions)})
	case personal && request.Params.Get("task").Exists() && a.rpc.info().Protocol == wire.Revision20251125:
		wait = ready(a.startOwnTask(owner, question))
	default:
		wait = a.put(ctx, owner, question)
	}
	a.settleLater(wait, func(answer Answer, err error) {
		untrack()
		if errors.Is(err, errWithdrawn) || a.rpc.life.Err() != nil {
			return
		}
		if err != nil && owner != nil {
			// A question that cannot be answered ends its call.
			owner.abort(err)
			// The server should not wait, but must hear of the call's cancellation first.
			<-owner.over
			answer = Dismissal(request.Method, "cancel")
		}
		a.respond(owner, request, answer, time.Since(received))
	})
}

func ready(answer Answer) func() (Answer, error) {
	return func() (Answer, error) { return answer, nil }
}

func (a *answerer) respond(owner *call, request wire.Message, answer Answer, latency time.Duration) {
	frame := &wire.Frame{Kind: wire.Result, Method: request.Method, RPCID: request.ID.Raw, Latency: latency}
	value := withRelatedTask(answer.Result, a.relatedTask(owner, request))
	if value == "" {
		frame.Kind, value = wire.Error, wire.Object("code", strconv.Itoa(answer.Code), "message", wire.Quote(answer.Message))
	}
	frame.Body = wire.Object("jsonrpc", `"2.0"`, "id", request.ID.Raw, string(frame.Kind), value)
	a.rpc.post(owner, frame)
}

// listRoots is the result of `roots/list`.
func listRoots(configured []string) string {
	var roots []string
	for _, root := range configured {
		if absolute, err := filepath.Abs(root); err == nil && !strings.Contains(root, "://") {
			root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}).String()
		}
		name, _ := url.PathUnescape(path.Base(root))
		roots = append(roots, wire.Object("uri", wire.Quote(root), "name", wire.Quote(name)))
	}
	return wire.Object("roots", wire.Array(roots))
}
