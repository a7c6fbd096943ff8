package wire

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// callFor returns the call that a host's request continues, or else a new one.
func (p *Pairing) callFor(request Message, route Route, at time.Time) (call *Paired, began bool) {
	var name, arguments, state, meta gjson.Result
	continues, asTask := false, false
	for key, value := range request.Params.ForEach {
		switch key.Str {
		case "name", "uri":
			name = value
		case "arguments":
			arguments = value
		case "requestState":
			state, continues = value, true
		case "inputResponses":
			continues = true
		case "task":
			asTask = true
		case "_meta":
			meta = value
		}
	}
	asked := Call{Method: request.Method, Arguments: request.Params.Raw, Outcome: Running, StartedAt: at}
	if name.Str != "" && slices.Contains([]string{CallTool, GetPrompt, ReadResource, Subscribe, Unsubscribe}, request.Method) {
		asked.Name, asked.Arguments, asked.AsTask = name.Str, cmp.Or(arguments.Raw, "{}"), asTask
	}
	for _, other := range p.calls {
		if continues && other.claim.betweenRounds && other.route.Session == route.Session && other.Method == asked.Method && other.Name == asked.Name &&
			other.state == state.String() && (call == nil || other.Arguments == asked.Arguments && call.Arguments != asked.Arguments) {
			call = other
		}
	}
	began = call == nil
	if began {
		call = &Paired{Call: asked, Params: request.Params}
		p.calls = append(latest(p.calls), call)
	}
	call.route, call.claim.ProgressToken, call.claim.betweenRounds = route, meta.Get("progressToken").Raw, false
	return call, began
}

// answered takes a reply to one of the call's requests, and reports whether it is the last word.
func (c *Paired) answered(frame *Frame, message Message) bool {
	reply := message.Reply(frame)
	switch {
	case frame.Method == "tasks/result":
	case frame.Method != c.Method:
		return !reply.IsError && c.polled(reply)
	case reply.IsError:
	default:
		switch kind := reply.Value.Get("resultType").Str; {
		case kind == "input_required":
			c.claim.betweenRounds, c.state, c.Asked = true, reply.Value.Get("requestState").String(), reply.Value.Get("inputRequests")
			return false
		case kind == "task":
			c.claim.Task = reply.Value.Get("taskId").String()
		case c.AsTask:
			c.claim.Task = reply.Value.Get("task.taskId").String()
		}
		if c.claim.Task != "" {
			return false
		}
	}
	c.settle(reply)
	return true
}

// polled takes a task's status. Since 2026 the last one holds the result.
func (c *Paired) polled(status *Reply) (ended bool) {
	switch status.Value.Get("status").Str {
	case "cancelled":
		c.Outcome = Cancelled
		return true
	case "input_required":
		c.Asked = status.Value.Get("inputRequests")
	case "completed", "failed":
		if result := status.TaskResult(); result != nil {
			c.settle(result)
			return true
		}
	}
	return false
}

func (c *Paired) settle(reply *Reply) {
	c.Reply, c.Outcome, c.Size = reply, reply.Outcome(), len(reply.Value.Raw)
}

// ownerOf returns the call behind any other request or notification.
func (p *Pairing) ownerOf(message Message, direction Direction, route Route) *Paired {
	owners := Owners[Paired]{watching: true, Calls: func(yield func(*Paired, Claim) bool) {
		for _, call := range p.calls {
			if call.route.Session == route.Session && !yield(call, call.claim) {
				return
			}
		}
	}}
	if direction == Out && owners.taskIn(message).String() == "" {
		return nil
	}
	if route.Exchange != 0 {
		if at := slices.IndexFunc(p.requests, func(r *unanswered) bool { return r.route == route && r.direction == Out }); at >= 0 {
			owners.Routed, owners.Route = true, p.requests[at].owner
		}
	}
	return owners.Of(message)
}
