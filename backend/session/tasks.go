package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

const (
	defaultPoll  = time.Second
	shortestPoll = 20 * time.Millisecond
)

var taskStatuses = []string{"working", "input_required", "completed", "failed", "cancelled"}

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

// follow polls a task to its end and returns its final result.
func (s *Session) follow(current *call, task gjson.Result) (*wire.Reply, error) {
	id := task.Get("taskId")
	if id.Type == gjson.Null {
		return nil, wire.Failf(wire.StageCall, "the server made a task with no taskId, so it cannot be followed")
	}
	params := wire.Object("taskId", id.Raw)
	s.calls.put(current, id.String())
	reply, err := s.poll(current, task, params)
	if err != nil && s.rpc.life.Err() == nil && current.ctx.Err() != nil {
		s.rpc.requestBriefly(current, "tasks/cancel", params)
	}
	return reply, final(err)
}

func (s *Session) poll(current *call, task gjson.Result, params string) (*wire.Reply, error) {
	id := task.Get("taskId").String()
	ended := newExchange(current, "", "") // settled by a request in the background whose reply ends the call
	asked := map[string]func(){}          // the requests for input that have been put, and how to take each back
	var latest *wire.Reply
	for awaiting := false; ; {
		status, message := task.Get("status").Str, task.Get("statusMessage").String()
		current.onTask(wire.Task{ID: id, Status: status, Message: message})
		over := status == "completed" || status == "failed" || status == "cancelled"
		wait := max(time.Duration(cmp.Or(task.Get("pollIntervalMs").Int(), task.Get("pollInterval").Int(), defaultPoll.Milliseconds()))*time.Millisecond, shortestPoll)
		switch {
		case status == "cancelled":
			return nil, wire.Failf(wire.StageCall, "the server cancelled the task. %s", message)
		case s.rpc.modern() && over && latest != nil:
			if result := latest.TaskResult(); result != nil {
				return result, nil
			}
			return nil, wire.Failf(wire.StageCall, "the task is %s, but has neither a result nor an error. %s", status, message)
		case s.rpc.modern() && over:
			wait = 0 // only `tasks/get` carries the result
		case s.rpc.modern():
			s.supply(current, task.Get("inputRequests"), params, asked, ended)
		case (over || status == "input_required") && !awaiting:
			// Before 2026 a task's questions arrive while `tasks/result` is waiting.
			awaiting = s.rpc.life.Go(func() {
				ended.settle(s.rpc.request(current.ctx, current, "tasks/result", params))
			})
		}
		var tick <-chan time.Time
		if !over || !awaiting {
			tick = time.After(min(wait, s.setup.Server.CallTimeout()/2))
		}
		select {
		case <-ended.settled:
			return ended.reply, ended.err
		case <-current.ctx.Done():
			return nil, context.Cause(current.ctx)
		case <-current.taskNews:
		case <-tick:
		}
		var err error
		if latest, err = s.rpc.request(current.ctx, current, "tasks/get", params); err != nil || latest.IsError {
			return latest, err
		}
		task = latest.Value
		// A task that works is alive. One that wants input has a question to stop the clock, or is stuck.
		if now := task.Get("status").Str; slices.Contains(taskStatuses, now) && (now != "input_required" || now != status) {
			current.clock.reset()
		} else if now != "input_required" {
			s.rpc.warnOnce(current, "The task's status is none of "+strings.Join(taskStatuses, ", ")+", so it does not count as progress.")
		}
	}
}

// supply puts each of a 2026 task's requests for input once, and sends each
// answer as it comes. One that the task no longer lists is taken back.
func (s *Session) supply(current *call, requests gjson.Result, params string, asked map[string]func(), ended *exchange) {
	listed := requests.Map()
	for key, takeBack := range asked {
		if !listed[key].Exists() {
			takeBack()
		}
	}
	for key, request := range requests.ForEach {
		if asked[key.Str] != nil {
			continue
		}
		ctx, takeBack := context.WithCancel(current.ctx)
		asked[key.Str] = takeBack
		wait := s.answerer.put(ctx, current, Question{Method: request.Get("method").Str, Params: request.Get("params"), Confirms: true})
		s.answerer.settleLater(wait, func(answer Answer, err error) {
			var reply *wire.Reply
			if err = cmp.Or(err, answer.refusal()); err == nil {
				responses := wire.Object(key.Str, answer.Result)
				reply, err = s.rpc.request(current.ctx, current, "tasks/update", wire.Set(params, "inputResponses", responses))
			}
			switch {
			case ctx.Err() != nil:
			case err != nil:
				current.abort(err)
			case reply.IsError:
				ended.settle(reply, nil)
			default:
				offer(current.taskNews, struct{}{})
			}
		})
	}
}
