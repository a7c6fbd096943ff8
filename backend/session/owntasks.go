package session

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// In 2025-11-25 a server may ask its question as a task: we reply at once, and
// it polls us for the answer.

const mostOwnTasks = 1000

type ownTask struct {
	id       string
	created  time.Time
	withdraw context.CancelCauseFunc
	done     chan struct{}

	// Under Session.mu.
	status  string
	updated time.Time
	answer  Answer
}

func (t *ownTask) describe() string {
	stamp := func(at time.Time) string { return wire.Quote(at.UTC().Format(time.RFC3339Nano)) }
	return wire.Object("taskId", wire.Quote(t.id), "status", wire.Quote(t.status),
		"createdAt", stamp(t.created), "lastUpdatedAt", stamp(t.updated), "ttl", "null", "pollInterval", "500")
}

// startOwnTask opens the question and returns the reply that names its task.
func (s *Session) startOwnTask(owner *call, question Question) Answer {
	// It may outlive a call that ends well: the server can fetch it in a later one.
	ctx, withdraw := context.WithCancelCause(s.life)
	if owner != nil {
		context.AfterFunc(owner.ctx, func() {
			if cause := context.Cause(owner.ctx); !errors.Is(cause, errCallOver) {
				withdraw(cause)
			}
		})
	}
	now := time.Now()
	task := &ownTask{id: rand.Text(), created: now, updated: now, status: "working", withdraw: withdraw, done: make(chan struct{})}
	s.mu.Lock()
	if len(s.ownTasks) == mostOwnTasks {
		s.ownTasks[0].withdraw(errWithdrawn)
		s.ownTasks = s.ownTasks[1:]
	}
	s.ownTasks = append(s.ownTasks, task)
	created := wire.Object("task", task.describe())
	s.mu.Unlock()
	s.settleLater(s.put(ctx, owner, question), func(answer Answer, err error) {
		defer withdraw(nil)
		s.mu.Lock()
		switch task.updated, task.answer = time.Now(), answer; {
		case err != nil:
			task.status, task.answer = "cancelled", Answer{Code: wire.CodeInternal, Message: "The task was cancelled"}
		case answer.Result == "":
			task.status = "failed"
		default:
			task.status = "completed"
		}
		status := task.describe()
		s.mu.Unlock()
		close(task.done)
		if s.life.Err() == nil {
			s.notify(owner, "notifications/tasks/status", status)
		}
	})
	return Answer{Result: created}
}

// ownTaskRequest reports whether a method asks about our tasks.
func (s *Session) ownTaskRequest(method string) bool {
	return s.Info().Protocol == wire.Revision20251125 && strings.HasPrefix(method, "tasks/")
}

func (s *Session) answerAboutTask(ctx context.Context, method string, params gjson.Result) (Answer, error) {
	s.mu.Lock()
	tasks := slices.Clone(s.ownTasks)
	s.mu.Unlock()
	describe := func(task *ownTask) string {
		s.mu.Lock()
		defer s.mu.Unlock()
		return task.describe()
	}
	if method == "tasks/list" {
		var all []string
		for _, task := range tasks {
			all = append(all, describe(task))
		}
		return Answer{Result: wire.Object("tasks", wire.Array(all))}, nil
	}
	id := params.Get("taskId").Str
	place := slices.IndexFunc(tasks, func(task *ownTask) bool { return task.id == id })
	if place < 0 {
		return Answer{Code: wire.CodeInvalidParams, Message: "Task not found"}, nil
	}
	task := tasks[place]
	switch method {
	case "tasks/get":
		return Answer{Result: describe(task)}, nil
	case "tasks/cancel":
		if closed(task.done) {
			return Answer{Code: wire.CodeInvalidParams, Message: "The task has already ended"}, nil
		}
		task.withdraw(errWithdrawn)
		<-task.done
		return Answer{Result: describe(task)}, nil
	case "tasks/result":
		select {
		case <-ctx.Done():
			return Answer{}, context.Cause(ctx)
		case <-task.done:
		}
		answer := task.answer
		answer.Result = mergeMeta(answer.Result, relatedTaskKey, wire.Object("taskId", wire.Quote(id)))
		return answer, nil
	}
	return unknownMethod(method), nil
}
