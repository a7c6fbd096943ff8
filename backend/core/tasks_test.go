package core_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

const finalResult = `{"content":[{"type":"text","text":"done"}]}`

func taskServer(revision string, polls ...string) mcptest.Options {
	options := mcptest.Options{
		Revision: revision, Capabilities: `{"tools":{},"tasks":{"requests":{"tools":{"call":{}}}}}`,
		Tools: []string{`{"name":"long","inputSchema":{},"execution":{"taskSupport":"required"}}`},
		Replies: map[string][]string{
			wire.CallTool:  {`"result":{"task":{"taskId":"t","status":"working","pollInterval":1}}`, `"result":` + finalResult},
			"tasks/result": {`"result":` + finalResult}, "tasks/update": {`"result":{}`}, "tasks/cancel": {`"result":{}`},
		},
	}
	if revision == wire.Revision20260728 {
		options.Replies[wire.CallTool][0] = `"result":{"resultType":"task","taskId":"t","status":"working","pollIntervalMs":1}`
	}
	for _, poll := range polls {
		options.Replies["tasks/get"] = append(options.Replies["tasks/get"], `"result":{"taskId":"t","pollInterval":1,`+poll+`}`)
	}
	return options
}

func TestATaskIsFollowedToItsResult(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		b := open(t).add(stdio("s", taskServer(revision, `"status":"working"`, `"status":"completed","result":`+finalResult)))
		result := b.call("s", "long", "")
		equal(t, textOf(t, result), "done")
		equal(t, gjson.Get(must(b.History.CallFrames(result.ID))(t)[0].Body, "params.task").Exists(), revision == wire.Revision20251125)
		equal(t, textOf(t, must(b.restart().Pool.Call(result.ID))(t)), "done")
	}
	failed := taskServer(wire.Revision20260728, `"status":"failed","error":{"code":-5,"message":"no"}`)
	equal(t, open(t).add(stdio("s", failed)).call("s", "long", "").Reply.Code(), -5)
}

func TestATaskShowsItsStatusGivesUpItsSlotAndCanBeCancelled(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		b := open(t).add(stdio("s", taskServer(revision, `"status":"working","statusMessage":"Halfway"`)))
		task := b.start("s", "long", "")
		equal(t, b.text("s", "next", ""), "done")
		eventually(t, "its status shows", func() bool {
			status := must(b.Pool.Call(task.ID))(t).Task
			return status != nil && status.Message == "Halfway"
		})
		check(t, b.Pool.Cancel(task.ID))
		equal(t, must(task.Wait())(t).Outcome, wire.Cancelled)
		contains(t, b.log("s"), "in result tasks/cancel")
	}
}

func TestA2026TaskAsksEachQuestionOnce(t *testing.T) {
	b := open(t).add(stdio("s", taskServer(wire.Revision20260728, `"status":"input_required","inputRequests":{"k":`+form+`}`)))
	task := b.start("s", "long", "")
	question := b.question()
	equal(t, question.CallID, task.ID)
	check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Decline}))
	b.logs("s", `out request tasks/update taskId=t inputResponses={"k":{"action":"decline"}}`)
	frames := len(must(b.History.CallFrames(task.ID))(t))
	eventually(t, "it has polled on", func() bool { return len(must(b.History.CallFrames(task.ID))(t)) > frames+4 })
	equal(t, len(b.Pool.Questions.Open()), 0)
}

func TestAServerCanAskItsQuestionAsATask(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	create := func(question string) (ask func(method string) gjson.Result) {
		question = wire.Set(question, "params", wire.Set(gjson.Get(question, "params").Raw, "task", "{}"))
		id := gjson.Get(b.text("s", "ask", question), "task.taskId").Raw
		return func(method string) gjson.Result {
			return gjson.Parse(b.text("s", "ask", `{"method":"`+method+`","params":{"taskId":`+id+`}}`))
		}
	}
	answered := create(form)
	equal(t, answered("tasks/get").Get("status").Str, "working")
	check(t, b.Pool.Questions.Answer(b.question().ID, pool.Answer{Action: pool.Accept, Content: `{"n":1}`}))
	result := answered("tasks/result")
	equal(t, result.Get("content").Raw, `{"n":1}`)
	contains(t, result.Get("_meta").Raw, "related-task")
	equal(t, answered("tasks/cancel").Get("code").Int(), wire.CodeInvalidParams)

	cancelled := create(sampling)
	equal(t, cancelled("tasks/cancel").Get("status").Str, "cancelled")
	equal(t, len(b.Pool.Questions.Open()), 0)
	equal(t, cancelled("tasks/list").Get("tasks.#.status").Raw, `["completed","cancelled"]`)
}

const visit = `{"mode":"url","message":"Sign in","elicitationId":"e1","url":"https://xn--pple-43d.example/login"}`

func TestAURLQuestionShowsItsDomain(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		call := b.start("s", "ask", `{"method":"elicitation/create","params":`+visit+`}`)
		question := b.question()
		equal(t, question.Link().Domain, "xn--pple-43d.example")
		contains(t, question.Link().Warning, "Punycode")
		equal(t, question.Confirms, b.server("s").Info.Protocol == wire.Revision20260728)
		check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Accept}))
		equal(t, textOf(t, must(call.Wait())(t)), `{"action":"accept"}`)
	})
}

func TestARequiredVisitEndsByNotificationOrByThePerson(t *testing.T) {
	options := mcptest.Options{Replies: map[string][]string{wire.GetPrompt: {
		`"error":{"code":-32042,"message":"Visit","data":{"elicitations":[` + visit + `]}}`, `"result":` + finalResult,
	}}}
	ways := map[string]wire.Outcome{"notified": wire.OK, pool.Accept: wire.OK, pool.Cancel: wire.RPCError}
	for way, want := range ways {
		b := open(t).add(stdio("s", options))
		call := must(b.startCall(t.Context(), pool.Request{Server: "s", Method: wire.GetPrompt, Name: "p"}))(t)
		if question := b.question(); way == "notified" {
			b.text("s", "push", `{"line":{"jsonrpc":"2.0","method":"notifications/elicitation/complete","params":{"elicitationId":"e1"}}}`)
		} else {
			check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: way}))
		}
		equal(t, must(call.Wait())(t).Outcome, want)
		equal(t, len(b.Pool.Questions.Open()), 0)
	}
}

func TestSamplingWithTools(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		call := b.start("s", "ask", `{"method":"sampling/createMessage","params":{"messages":[],"tools":[{"name":"weather","inputSchema":{}}]}}`)
		question := b.question()
		equal(t, question.Tools().Definitions[0].Name, "weather")
		check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Accept, ToolUses: []pool.ToolUse{{Name: "weather", Input: `{"t":1.0}`}}}))
		equal(t, gjson.Get(textOf(t, must(call.Wait())(t)), "[stopReason,content.0.type,content.0.input]").Raw, `["toolUse","tool_use",{"t":1.0}]`)
	})
}

func TestATaskThatCannotEndFailsItsCall(t *testing.T) {
	server := stdio("s", taskServer(wire.Revision20260728, `"status":"done"`))
	server.CallTimeoutMs = 1000
	b := open(t).add(server)
	contains(t, failureOf(t, b.call("s", "long", ""), wire.StageCall), "timed out")
	b.logs("s", "status is none of working")

	nameless := taskServer(wire.Revision20260728)
	nameless.Replies[wire.CallTool][0] = `"result":{"resultType":"task","status":"working"}`
	contains(t, failureOf(t, open(t).add(stdio("s", nameless)).call("s", "long", ""), wire.StageCall), "no taskId")
}

func TestATaskThatWantsInputAndAsksNothingTimesOut(t *testing.T) {
	server := stdio("s", taskServer(wire.Revision20260728, `"status":"input_required"`))
	server.CallTimeoutMs = 500
	contains(t, failureOf(t, open(t).add(server).call("s", "long", ""), wire.StageCall), "timed out")
}
