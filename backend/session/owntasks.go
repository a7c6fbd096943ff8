package session

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// In 2025-11-25 a server may ask its question as a task: we reply at once, and
// it polls us for the answer.

const mostOwnTasks = 1000

// ownTasks is the latest of those tasks, oldest first.
type ownTasks struct {
	mu   sync.Mutex
	list []*ownTask
}

type ownTask struct {
	id       string
	created  time.Time
	withdraw context.CancelCauseFunc
	done     chan struct{}

	// Set before done is closed.
	status string
	ended  time.Time
	answer Answer
}

func (t *ownTask) describe() string {
	status, updated := "working", t.created
	if closed(t.done) {
		status, updated = t.status, t.ended
	}
	stamp := func(at time.Time) string { return wire.Quote(at.UTC().Format(time.RFC3339Nano)) }
	return wire.Object("taskId", wire.Quote(t.id), "status", wire.Quote(status),
		"createdAt", stamp(t.created), "lastUpdatedAt", stamp(updated), "ttl", "null", "pollInterval", "500")
}

// startOwnTask opens the question and returns the reply that names its task.
func (a *answerer) startOwnTask(owner *call, question Question) Answer {
	// It may outlive a call that ends well: the server can fetch it in a later one.
	ctx, withdraw := context.WithCancelCause(a.rpc.life)
	if owner != nil {
		context.AfterFunc(owner.ctx, func() {
			if cause := context.Cause(owner.ctx); !errors.Is(cause, errCallOver) {
				withdraw(cause)
			}
		})
	}
	task := &ownTask{id: rand.Text(), created: time.Now(), withdraw: withdraw, done: make(chan struct{})}
	a.tasks.add(task)
	created := wire.Object("task", task.describe())
	a.settleLater(a.put(ctx, owner, question), func(answer Answer, err error) {
		defer withdraw(nil)
		task.status, task.ended, task.answer = "completed", time.Now(), answer
		if err != nil {
			task.status, task.answer = "cancelled", Answer{Code: wire.CodeInternal, Message: "The task was cancelled"}
		} else if answer.Result == "" {
			task.status = "failed"
		}
		close(task.done)
		if a.rpc.life.Err() == nil {
			a.rpc.notify(owner, "notifications/tasks/status", task.describe())
		}
	})
	return Answer{Result: created}
}

func (o *ownTasks) add(task *ownTask) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.list) == mostOwnTasks {
		o.list[0].withdraw(errWithdrawn)
		o.list = o.list[1:]
	}
	o.list = append(o.list, task)
}

// all needs no copy, since a task's place in the list is never written again.
func (o *ownTasks) all() []*ownTask {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.list
}

func (o *ownTasks) find(id string) *ownTask {
	for _, task := range o.all() {
		if task.id == id {
			return task
		}
	}
	return nil
}

// answer serves the server's requests about these tasks.
func (o *ownTasks) answer(ctx context.Context, method string, params gjson.Result) (Answer, error) {
	if method == "tasks/list" {
		var described []string
		for _, task := range o.all() {
			described = append(described, task.describe())
		}
		return Answer{Result: wire.Object("tasks", wire.Array(described))}, nil
	}
	task := o.find(params.Get("taskId").Str)
	if task == nil {
		return Answer{Code: wire.CodeInvalidParams, Message: "Task not found"}, nil
	}
	switch method {
	case "tasks/get":
		return Answer{Result: task.describe()}, nil
	case "tasks/cancel":
		if closed(task.done) {
			return Answer{Code: wire.CodeInvalidParams, Message: "The task has already ended"}, nil
		}
		task.withdraw(errWithdrawn)
		<-task.done
		return Answer{Result: task.describe()}, nil
	case "tasks/result":
		select {
		case <-ctx.Done():
			return Answer{}, context.Cause(ctx)
		case <-task.done:
		}
		answer := task.answer
		answer.Result = withRelatedTask(answer.Result, wire.Quote(task.id))
		return answer, nil
	}
	return unknownMethod(method), nil
}
