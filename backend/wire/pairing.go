package wire

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// mostUnanswered bounds what is remembered of requests and calls that never end.
const mostUnanswered = 10_000

// Route says how a message travelled. On stdio it is the zero value.
type Route struct {
	Session  string // ids are unique only within one
	Exchange int64  // the HTTP request that carried it, or whose response did
}

// Paired is a call that someone else makes, put together from its frames.
type Paired struct {
	Call
	Params gjson.Result // of its first request
	Asked  gjson.Result // the inputRequests of its latest round
	Reply  *Reply

	route Route
	claim Claim  // with its token as written
	state string // the requestState that the next round repeats
}

// Step is what one frame means.
type Step struct {
	Message      Message
	Request      Message // the one that a reply answers, if it was seen
	Call         *Paired // nil outside any call
	Began, Ended bool
}

// Pairing follows a conversation between a host and a server from the outside.
// The host's frames go Out. The zero value is ready to use.
type Pairing struct {
	calls    []*Paired // under way, oldest first
	requests []*unanswered
}

type unanswered struct {
	Message
	direction Direction
	route     Route
	at        time.Time
	owner     *Paired
}

// Add takes the next message, and returns its frame and what it means.
func (p *Pairing) Add(message Message, direction Direction, route Route, at time.Time) (*Frame, Step) {
	frame := message.Frame(direction, at)
	step := Step{Message: message}
	switch {
	case message.Kind == Result || message.Kind == Error:
		request := p.find(message.ID, direction != Out, route)
		if request == nil {
			break
		}
		p.requests = slices.DeleteFunc(p.requests, func(other *unanswered) bool { return other == request })
		frame.Method, frame.Latency = request.Method, at.Sub(request.at)
		step.Request, step.Call = request.Message, request.owner
		if direction == In && slices.Contains(p.calls, step.Call) {
			step.Ended = step.Call.answered(frame, message)
		}
	case message.Method == "notifications/cancelled":
		if request := p.find(message.Params.Get("requestId"), direction == Out, route); request != nil {
			step.Call = request.owner
			if direction == Out && slices.Contains(p.calls, step.Call) && request.Method == step.Call.Method {
				step.Call.Outcome, step.Ended = Cancelled, true
			}
		}
	case direction == Out && message.Kind == Request && isCall(message.Method):
		step.Call, step.Began = p.callFor(message, route, at)
	default:
		step.Call = p.ownerOf(message, direction, route)
	}
	if message.Kind == Request {
		p.requests = append(latest(p.requests), &unanswered{message, direction, route, at, step.Call})
	}
	if step.Ended {
		p.end(step.Call, at)
	}
	return frame, step
}

// Abandon ends the calls that wait on a route, or with none all calls.
func (p *Pairing) Abandon(route *Route, outcome Outcome, failure *Failure, at time.Time) (ended []*Paired) {
	for _, call := range slices.Clone(p.calls) {
		if route == nil || call.route == *route && !call.claim.betweenRounds && call.claim.Task == "" {
			call.Outcome, call.Failure = outcome, failure
			if call.claim.betweenRounds {
				call.Outcome, call.Failure = Cancelled, nil // the host never answered
			}
			p.end(call, at)
			ended = append(ended, call)
		}
	}
	p.requests = slices.DeleteFunc(p.requests, func(r *unanswered) bool { return route == nil || r.route == *route && r.direction == Out })
	return ended
}

func (p *Pairing) end(call *Paired, at time.Time) {
	call.Duration = at.Sub(call.StartedAt)
	p.calls = slices.DeleteFunc(p.calls, func(other *Paired) bool { return other == call })
}

func latest[T any](list []T) []T { return list[max(0, len(list)-mostUnanswered):] }

// find prefers a request of the same exchange, since hosts with no session share their ids.
func (p *Pairing) find(id gjson.Result, fromHost bool, route Route) (found *unanswered) {
	for _, request := range p.requests {
		if request.ID.Type == id.Type && request.ID.String() == id.String() && (request.direction == Out) == fromHost && request.route.Session == route.Session {
			found = request
			if request.route == route {
				break
			}
		}
	}
	return found
}

// isCall leaves out what a host does to keep a session going.
func isCall(method string) bool {
	upkeep := []string{"initialize", "server/discover", "ping", "logging/setLevel", "subscriptions/listen", Complete}
	return !slices.Contains(upkeep, method) && !strings.HasSuffix(method, "/list") && !strings.HasPrefix(method, "tasks/")
}
