package session

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// ownerOf returns the call that caused a request or notification. What the
// wire says wins; else it is the one call under way; else the server's.
func (t tap) ownerOf(message wire.Message) *call {
	t.s.mu.Lock()
	defer t.s.mu.Unlock()
	task := message.Params.Get(metaPath(relatedTaskKey) + ".taskId")
	if strings.HasPrefix(message.Method, "notifications/tasks") {
		task = message.Params.Get("taskId")
	}
	taskOwner := t.s.findCall(func(c *call) bool { return c.taskID != "" && c.taskID == task.String() })
	switch {
	case taskOwner != nil:
		return taskOwner
	case message.Method == "notifications/elicitation/complete":
		if visit := t.s.questions[visitKey(message.Params)]; visit != nil {
			return visit.owner
		}
		return t.owner
	case message.Method == "notifications/progress":
		token := message.Params.Get("progressToken").String()
		return t.s.findCall(func(c *call) bool { return c.progressToken == token })
	case message.Method == "notifications/cancelled":
		if question := t.s.questions[message.Params.Get("requestId").Raw]; question != nil {
			return question.owner
		}
		return t.owner
	case t.request != nil:
		return t.owner
	case strings.HasSuffix(message.Method, "/list_changed") || message.Method == "notifications/resources/updated" ||
		message.Method == "ping" || task.Exists() && !t.s.isOwnTask(task.String()) || message.Params.Get(metaPath(subscriptionKey)).Exists():
		return nil
	}
	return t.s.findCall(func(c *call) bool { return c.taskID == "" })
}

// findCall returns the call that matches, if just one does.
func (s *Session) findCall(matches func(*call) bool) (found *call) {
	for candidate := range s.calls {
		if !matches(candidate) {
			continue
		}
		if found != nil {
			return nil
		}
		found = candidate
	}
	return found
}

func (s *Session) isOwnTask(id string) bool {
	return slices.ContainsFunc(s.ownTasks, func(task *ownTask) bool { return task.id == id })
}
