package wire

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Claim is what a message can know a call under way by.
type Claim struct {
	Task          string // the id of the task that it has become
	ProgressToken string
	betweenRounds bool // the server has asked for input, and is not at work on it
}

// Owners is what one side knows of the calls, of type C, that may own a message.
type Owners[C any] struct {
	Calls iter.Seq2[*C, Claim]
	// Routed says that the way that the message came settles it for Route, which may be nil.
	Routed bool
	Route  *C
	// IsOwnTask reports whether a task is one that the client runs for the server.
	IsOwnTask func(id string) bool
	// watching is for one who sees a host's calls from the outside, and so knows no own tasks.
	watching bool
}

// Of returns the call that caused a request or notification, or nil if it is the
// server's. What the wire names wins; else it is the one call under way.
func (o Owners[C]) Of(message Message) *C {
	task, token := o.taskIn(message), message.Params.Get("progressToken")
	taskOwner := o.sole(func(call Claim) bool { return call.Task != "" && call.Task == task.String() })
	isProgress := message.Method == "notifications/progress"
	ofSession := message.Method == "ping" || strings.HasSuffix(message.Method, "/list_changed") ||
		message.Method == "notifications/resources/updated" || message.Params.Get(`_meta.io\.modelcontextprotocol/subscriptionId`).Exists()
	switch {
	case taskOwner != nil, o.watching && (task.String() != "" || ofSession):
		return taskOwner
	case isProgress && !o.watching:
		return o.sole(func(call Claim) bool { return call.ProgressToken == token.String() })
	case o.Routed:
		return o.Route
	case isProgress: // a host may use both 1 and "1"
		return o.sole(func(call Claim) bool { return token.Exists() && call.ProgressToken == token.Raw })
	case ofSession, !o.watching && task.Exists() && !o.IsOwnTask(task.String()):
		return nil
	}
	return o.sole(func(call Claim) bool { return call.Task == "" && !call.betweenRounds })
}

// taskIn returns the id of the task that a message is about.
func (o Owners[C]) taskIn(message Message) gjson.Result {
	if strings.HasPrefix(message.Method, "notifications/tasks") || o.watching && strings.HasPrefix(message.Method, "tasks") {
		return message.Params.Get("taskId")
	}
	return message.Params.Get(`_meta.io\.modelcontextprotocol/related-task.taskId`)
}

// sole returns the call that matches, if just one does.
func (o Owners[C]) sole(matches func(Claim) bool) (found *C) {
	for call, claim := range o.Calls {
		if !matches(claim) {
			continue
		}
		if found != nil {
			return nil
		}
		found = call
	}
	return found
}
