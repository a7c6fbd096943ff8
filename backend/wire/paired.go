package wire

import (
	"cmp"
	"slices"
	"strings"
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
		if continues && other.parked && other.route.Session == route.Session && other.Method == asked.Method && other.Name == asked.Name &&
			other.state == state.String() && (call == nil || other.Arguments == asked.Arguments && call.Arguments != asked.Arguments) {
			call = other
		}
	}
	if began = call == nil; began {
		call = &Paired{Call: asked, Params: request.Params}
		p.calls = append(latest(p.calls), call)
	}
	call.route, call.progress, call.parked = route, meta.Get("progressToken").Raw, false
	return call, began
}

// answered takes a reply to one of the call's requests, and reports whether it is the last word.
func (c *Paired) answered(frame *Frame, message Message) bool {
	reply := &Reply{Frame: frame, Path: string(message.Kind), Value: message.Value, IsError: message.Kind == Error}
	switch {
	case frame.Method == "tasks/result":
	case frame.Method != c.Method:
		return !reply.IsError && c.polled(reply)
	case reply.IsError:
	default:
		switch kind := reply.Value.Get("resultType").Str; {
		case kind == "input_required":
			c.parked, c.state, c.Asked = true, reply.Value.Get("requestState").String(), reply.Value.Get("inputRequests")
			return false
		case kind == "task":
			c.task = reply.Value.Get("taskId").String()
		case c.AsTask:
			c.task = reply.Value.Get("task.taskId").String()
		}
		if c.task != "" {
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
		for _, member := range []string{"error", "result"} {
			if value := status.Value.Get(member); value.Type != gjson.Null {
				c.settle(&Reply{Frame: status.Frame, Path: status.Path + "." + member, Value: value, IsError: member == "error"})
				return true
			}
		}
	}
	return false
}

func (c *Paired) settle(reply *Reply) {
	c.Reply, c.Outcome, c.Size = reply, reply.Outcome(), len(reply.Value.Raw)
}

// ownerOf returns the call behind any other request or notification. What the
// wire says wins; else it is the one call under way.
func (p *Pairing) ownerOf(message Message, direction Direction, route Route) *Paired {
	only := func(matches func(*Paired) bool) (found *Paired) {
		for _, call := range p.calls {
			if call.route.Session == route.Session && matches(call) {
				if found != nil {
					return nil
				}
				found = call
			}
		}
		return found
	}
	task := message.Params.Get(`_meta.io\.modelcontextprotocol/related-task.taskId`)
	if strings.HasPrefix(strings.TrimPrefix(message.Method, "notifications/"), "tasks") {
		task = message.Params.Get("taskId")
	}
	if task.String() != "" {
		return only(func(call *Paired) bool { return call.task == task.String() })
	}
	if direction == Out || message.Method == "ping" || strings.HasSuffix(message.Method, "/list_changed") ||
		message.Method == "notifications/resources/updated" || message.Params.Get(`_meta.io\.modelcontextprotocol/subscriptionId`).Exists() {
		return nil
	}
	if route.Exchange != 0 {
		for _, request := range p.requests {
			if request.route == route && request.direction == Out {
				return request.owner
			}
		}
	}
	if message.Method == "notifications/progress" {
		token := message.Params.Get("progressToken").Raw
		return only(func(call *Paired) bool { return token != "" && call.progress == token })
	}
	return only(func(call *Paired) bool { return call.task == "" && !call.parked })
}
