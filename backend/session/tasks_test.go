package session_test

import (
	"testing"

	"github.com/tidwall/gjson"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestATaskIsFollowedToItsResult(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		b := Open(t).Add(Stdio("s", TaskServer(revision, `"status":"working"`, `"status":"completed","result":`+FinalResult)))
		result := b.Call("s", "long", "")
		Equal(t, TextOf(t, result), "done")
		Equal(t, gjson.Get(Must(b.History.CallFrames(result.ID))(t)[0].Body, "params.task").Exists(), revision == wire.Revision20251125)
		Equal(t, TextOf(t, Must(b.Restart().Pool.Call(result.ID))(t)), "done")
	}
	failed := TaskServer(wire.Revision20260728, `"status":"failed","error":{"code":-5,"message":"no"}`)
	Equal(t, Open(t).Add(Stdio("s", failed)).Call("s", "long", "").Reply.Code(), -5)
}

func TestATaskShowsItsStatusGivesUpItsSlotAndCanBeCancelled(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		b := Open(t).Add(Stdio("s", TaskServer(revision, `"status":"working","statusMessage":"Halfway"`)))
		task := b.Start("s", "long", "")
		Equal(t, b.Text("s", "next", ""), "done")
		Eventually(t, "its status shows", func() bool {
			status := Must(b.Pool.Call(task.ID))(t).Task
			return status != nil && status.Message == "Halfway"
		})
		Check(t, b.Pool.Cancel(task.ID))
		Equal(t, Must(task.Wait())(t).Outcome, wire.Cancelled)
		Contains(t, b.Log("s"), "in result tasks/cancel")
	}
}

func TestA2026TaskAsksEachQuestionOnce(t *testing.T) {
	b := Open(t).Add(Stdio("s", TaskServer(wire.Revision20260728, `"status":"input_required","inputRequests":{"k":`+Form+`}`)))
	task := b.Start("s", "long", "")
	question := b.Question()
	Equal(t, question.CallID, task.ID)
	Check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Decline}))
	b.Logs("s", `out request tasks/update taskId=t inputResponses={"k":{"action":"decline"}}`)
	frames := len(Must(b.History.CallFrames(task.ID))(t))
	Eventually(t, "it has polled on", func() bool { return len(Must(b.History.CallFrames(task.ID))(t)) > frames+4 })
	Equal(t, len(b.Pool.Questions.Open()), 0)
}

func TestAServerCanAskItsQuestionAsATask(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	create := func(question string) (ask func(method string) gjson.Result) {
		question = wire.Set(question, "params", wire.Set(gjson.Get(question, "params").Raw, "task", "{}"))
		id := gjson.Get(b.Text("s", "ask", question), "task.taskId").Raw
		return func(method string) gjson.Result {
			return gjson.Parse(b.Text("s", "ask", `{"method":"`+method+`","params":{"taskId":`+id+`}}`))
		}
	}
	answered := create(Form)
	Equal(t, answered("tasks/get").Get("status").Str, "working")
	Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Accept, Content: `{"n":1}`}))
	result := answered("tasks/result")
	Equal(t, result.Get("content").Raw, `{"n":1}`)
	Contains(t, result.Get("_meta").Raw, "related-task")
	Equal(t, answered("tasks/cancel").Get("code").Int(), wire.CodeInvalidParams)

	cancelled := create(Sampling)
	Equal(t, cancelled("tasks/cancel").Get("status").Str, "cancelled")
	Equal(t, len(b.Pool.Questions.Open()), 0)
	Equal(t, cancelled("tasks/list").Get("tasks.#.status").Raw, `["completed","cancelled"]`)
}

func TestATaskThatCannotEndFailsItsCall(t *testing.T) {
	server := Stdio("s", TaskServer(wire.Revision20260728, `"status":"done"`))
	server.CallTimeoutMs = 1000
	b := Open(t).Add(server)
	Contains(t, FailureOf(t, b.Call("s", "long", ""), wire.StageCall), "timed out")
	b.Logs("s", "status is none of working")

	nameless := TaskServer(wire.Revision20260728)
	nameless.Replies[wire.CallTool][0] = `"result":{"resultType":"task","status":"working"}`
	Contains(t, FailureOf(t, Open(t).Add(Stdio("s", nameless)).Call("s", "long", ""), wire.StageCall), "no taskId")
}

func TestATaskThatWantsInputAndAsksNothingTimesOut(t *testing.T) {
	server := Stdio("s", TaskServer(wire.Revision20260728, `"status":"input_required"`))
	server.CallTimeoutMs = 500
	Contains(t, FailureOf(t, Open(t).Add(server).Call("s", "long", ""), wire.StageCall), "timed out")
}
