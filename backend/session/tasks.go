package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	defaultPoll  = time.Second
	shortestPoll = 20 * time.Millisecond

	tasksExtensionKey = "io.modelcontextprotocol/tasks"
)

var taskStatuses = []string{"working", "input_required", "completed", "failed", "cancelled"}

// WhyNoTask says why a tool cannot run as a task, or is "" if it may. A nil tool is one that is not listed.
func (i Info) WhyNoTask(tool *registry.Definition) string {
	const undeclared = "The server does not declare that it runs tools as tasks"
	switch {
	case i.Protocol == "": // not connected
	case i.Protocol >= wire.Revision20260728:
		if !i.Capabilities.Get("extensions." + gjson.Escape(tasksExtensionKey)).Exists() {
			return undeclared
		}
	case i.Protocol < wire.Revision20251125:
		return "Revision " + i.Protocol + " has no tasks"
	case !i.Capabilities.Get("tasks.requests.tools.call").Exists():
		return undeclared
	case tool != nil && tool.TaskSupport == "":
		return "The tool does not declare that it runs as a task (execution.taskSupport)"
	}
	return ""
}

// askForTask returns the params of a request that is to run as a task, or warns that it cannot.
func (s *Session) askForTask(current *call, request Request) string {
	switch why := s.Info().WhyNoTask(request.Tool); {
	case s.rpc.modern(): // the server decides, so only its reply tells
		return request.Params
	case why != "":
		s.rpc.log(current, wire.Warning, why+", so this is an ordinary call.")
		return request.Params
	}
	return wire.SetIfAbsent(request.Params, "task", "{}")
}

// missTask warns that a 2026 server has answered at once where a task was wanted.
func (s *Session) missTask(current *call) {
	if current.tool != nil && current.tool.TaskSupport == "required" {
		return // nobody asked: the definition has a member of the revision before
	}
	why := cmp.Or(s.Info().WhyNoTask(current.tool), "Since 2026-07-28 the server alone decides on a task, and it made none")
	s.rpc.log(current, wire.Warning, why+", so this was an ordinary call.")
}

// taskOf returns the task that a reply has made in place of a result.
func (s *Session) taskOf(reply *wire.Reply, params string) (task gjson.Result, ok bool) {
	switch {
	case reply.IsError:
	case s.rpc.modern():
		task, ok = reply.Value, reply.Member("resultType").Str == "task"
	case s.rpc.speaks(wire.Revision20251125) && gjson.Get(params, "task").Exists():
		task = reply.Value.Get("task")
		ok = task.Get("taskId").Exists()
	}
	return task, ok
}

// followedTask is a task of the server's that a call has become.
type followedTask struct {
	rpc      *endpoint
	answerer *answerer
	call     *call
	id       string
	params   string            // those of a request about it
	ended    *exchange         // settled by a request in the background whose reply ends the call
	asked    map[string]func() // the requests for input that have been put, and how to take each back
	allowed  time.Duration     // what the call's clock has been extended by
	over     bool              // the server has ended it, so there is nothing to cancel

	interval atomic.Int64           // the latest that the server has named, as a Duration
	setback  atomic.Pointer[string] // how the request failed that is being tried again
}

// follow polls a task to its end and returns its final result. A task that we give up on is cancelled.
func (s *Session) follow(current *call, status gjson.Result) (*wire.Reply, error) {
	id := status.Get("taskId")
	if id.Type == gjson.Null {
		return nil, wire.Failf(wire.StageCall, "the server made a task with no taskId, so it cannot be followed")
	}
	task := &followedTask{
		rpc: s.rpc, answerer: s.answerer, call: current, id: id.String(), params: wire.Object("taskId", id.Raw),
		ended: newExchange(current, "", ""), asked: map[string]func(){},
	}
	task.interval.Store(int64(defaultPoll))
	s.calls.put(current, task.id)
	reply, err := task.poll(status)
	err = task.withSetback(err)
	if !task.over && s.rpc.life.Err() == nil {
		s.rpc.requestBriefly(current, "tasks/cancel", task.params)
	}
	return reply, final(err)
}

func (t *followedTask) poll(task gjson.Result) (*wire.Reply, error) {
	var latest *wire.Reply
	for awaiting := false; ; {
		status, message := task.Get("status").Str, task.Get("statusMessage").String()
		t.call.onTask(wire.Task{ID: t.id, Status: status, Message: message})
		t.over = status == "completed" || status == "failed" || status == "cancelled"
		wait := t.keepInterval(task)
		switch {
		case status == "cancelled":
			return nil, wire.Failf(wire.StageCall, "the server cancelled the task. %s", message)
		case t.rpc.modern() && t.over && latest != nil:
			if result := latest.TaskResult(); result != nil {
				return result, nil
			}
			return nil, wire.Failf(wire.StageCall, "the task is %s, but has neither a result nor an error. %s", status, message)
		case t.rpc.modern() && t.over:
			wait = 0 // only `tasks/get` carries the result
		case t.rpc.modern():
			t.supply(task.Get("inputRequests"))
		case (t.over || status == "input_required") && !awaiting:
			// Before 2026 a task's questions arrive while `tasks/result` is waiting.
			awaiting = t.rpc.life.Go(func() { t.ended.settle(t.request("tasks/result", t.params)) })
		}
		var tick <-chan time.Time
		if !t.over || !awaiting {
			tick = time.After(wait)
		}
		select {
		case <-t.ended.settled:
			t.over = t.over || awaiting && t.ended.err == nil // `tasks/result` answers only at the end
			return t.ended.reply, t.ended.err
		case <-t.call.ctx.Done():
			return nil, context.Cause(t.call.ctx)
		case <-t.call.taskNews:
		case <-tick:
		}
		var err error
		if latest, err = t.request("tasks/get", t.params); err != nil || latest.IsError {
			return latest, err
		}
		task = latest.Value
		// A task that works is alive. One that wants input has a question to stop the clock, or is stuck.
		if now := task.Get("status").Str; slices.Contains(taskStatuses, now) && (now != "input_required" || now != status) {
			t.call.clock.reset()
		} else if now != "input_required" {
			t.rpc.warnOnce(t.call, "The task's status is none of "+strings.Join(taskStatuses, ", ")+", so it does not count as progress.")
		}
	}
}

// keepInterval returns the wait before the next poll, which does not count against the server.
func (t *followedTask) keepInterval(task gjson.Result) time.Duration {
	if ms := cmp.Or(task.Get("pollIntervalMs").Float(), task.Get("pollInterval").Float()); ms > 0 {
		named := time.Duration(min(ms, float64(overallLimit.Milliseconds()))) * time.Millisecond
		t.interval.Store(int64(max(named, shortestPoll)))
	}
	interval := time.Duration(t.interval.Load())
	t.call.clock.extend(interval - t.allowed)
	t.allowed = interval
	return interval
}

// extend changes the limit, for the time that is running too. It is no sign of progress.
func (c *clock) extend(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limit += by; by > 0 {
		c.set(min(time.Until(c.due)+by, time.Until(c.deadline)))
	}
}

// supply puts each of a 2026 task's requests for input once, and sends each
// answer as it comes. One that the task no longer lists is taken back.
func (t *followedTask) supply(requests gjson.Result) {
	listed := requests.Map()
	for key, takeBack := range t.asked {
		if !listed[key].Exists() {
			takeBack()
		}
	}
	for key, request := range requests.ForEach {
		if t.asked[key.Str] != nil {
			continue
		}
		ctx, takeBack := context.WithCancel(t.call.ctx)
		t.asked[key.Str] = takeBack
		wait := t.answerer.put(ctx, t.call, Question{Method: request.Get("method").Str, Params: request.Get("params"), Confirms: true})
		t.answerer.settleLater(wait, func(answer Answer, err error) {
			var reply *wire.Reply
			if err = cmp.Or(err, answer.refusal()); err == nil {
				reply, err = t.request("tasks/update", wire.Set(t.params, "inputResponses", wire.Object(key.Str, answer.Result)))
			}
			switch {
			case ctx.Err() != nil:
			case err != nil:
				t.call.abort(err)
			case reply.IsError:
				t.ended.settle(reply, nil)
			default:
				offer(t.call.taskNews, struct{}{})
			}
		})
	}
}

// relatedTask returns the id, as JSON, of the 2025 task that a server's request serves; else "".
func (a *answerer) relatedTask(owner *call, request wire.Message) string {
	if a.rpc.info().Protocol != wire.Revision20251125 || strings.HasPrefix(request.Method, "tasks/") {
		return ""
	}
	if id := request.Params.Get(metaPath(relatedTaskKey) + ".taskId"); id.Exists() {
		return id.Raw
	}
	if id := a.calls.taskOf(owner); id != "" && request.Method != "ping" {
		return wire.Quote(id)
	}
	return ""
}

// withRelatedTask makes a result name its task, in place of any that a saved answer names.
func withRelatedTask(result, id string) string {
	if result == "" || id == "" {
		return result
	}
	meta := cmp.Or(gjson.Get(result, "_meta").Raw, "{}")
	return wire.Set(result, "_meta", wire.Set(meta, relatedTaskKey, wire.Object("taskId", id)))
}
