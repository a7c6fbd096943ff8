package cli

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// frame shows what a person waiting for a result would want to see of a frame.
func (n *notices) frame(frame *wire.Frame) {
	switch {
	case frame.Kind == wire.Stderr && frame.Method != "":
		n.printf(dim, "stderr, about our %s: %s", frame.Method, frame.Body)
	case frame.Kind == wire.Stderr:
		n.printf(dim, "stderr: %s", frame.Body)
	case frame.Kind == wire.Stray && frame.Direction == wire.In:
		n.warn("the server sent something that is not a message: " + firstLine(frame.Body, 200))
	case frame.Kind == wire.Warning && frame.CallID == 0 && frame.Fault.HasPath():
		n.warn(frame.Fault.Method + ": " + frame.Body)
	case frame.Kind == wire.Warning:
		n.warn(frame.Body)
	case frame.Direction != wire.In:
	case frame.Method == "notifications/progress":
		summary, _ := wire.Summarize(frame)
		n.progress("progress: " + summary)
	case frame.Method == "notifications/message":
		n.log(gjson.Get(frame.Body, "params"))
	}
}

// taskWatcher returns a function that shows each change in a task's status.
func (n *notices) taskWatcher() func(wire.Task) {
	var last wire.Task
	return func(task wire.Task) {
		if task != last {
			n.printf(dim, "task %s: %s", words(task.ID), words(task.Status, task.Message))
		}
		last = task
	}
}

func (n *notices) log(params gjson.Result) {
	level, look := params.Get("level").String(), red
	switch level {
	case "debug", "info", "notice":
		look = dim
	case "warning":
		look = yellow
	}
	n.printf(look, "%s: %s", words(level, params.Get("logger").String()), params.Get("data").String())
}

// fits warns of each way in which value departs from its schema, and reports whether there was none.
func (n *notices) fits(what, schemaText, value string) bool {
	if schemaText == "" {
		return true
	}
	problems := schema.Validate([]byte(schemaText), []byte(value))
	for _, problem := range problems {
		n.warn(what + problem.Pointer + ": " + problem.Message)
	}
	return len(problems) == 0
}
