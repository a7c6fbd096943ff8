package flowedit_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

// asking is a server whose calls each ask these questions, one after another.
func asking(calls ...[]string) mcptest.Options {
	var replies []string
	for _, messages := range calls {
		for _, message := range messages {
			question := wire.Set(Form, "params", wire.Object("message", wire.Quote(message), "requestedSchema", `{"type":"object","properties":{"n":{"type":"number"}}}`))
			replies = append(replies, `"result":{"resultType":"input_required","inputRequests":{"only":`+question+`}}`)
		}
		replies = append(replies, `"result":{"resultType":"complete","content":[]}`)
	}
	return mcptest.Options{Revision: wire.Revision20260728, Replies: map[string][]string{wire.CallTool: replies}}
}

// answersSent returns the n of each answer in the calls of a run's first step, or else its problems.
func answersSent(b *Bench, path string) string {
	return answersOfStep(b, b.FlowReport(path, nil).Steps[0])
}

func answersOfStep(b *Bench, step flow.StepReport) string {
	if step.State != flow.Passed {
		return step.Problems.Error()
	}
	var sent []string
	for _, id := range step.CallIDs {
		for _, frame := range Must(b.History.CallFrames(id))(b.T) {
			if found := regexp.MustCompile(`"n":(\d+)`).FindStringSubmatch(frame.Body); found != nil {
				sent = append(sent, found[1])
			}
		}
	}
	return strings.Join(sent, " ")
}

func TestASavedCallGivesEachQuestionItsOwnAnswer(t *testing.T) {
	for name, c := range map[string]struct{ saved, later, want string }{
		"the same text":    {"Next?|Next?|Sure?", "Next?|Next?|Sure?", "1 2 3"},
		"ids and times":    {"Confirm booking 567dc5?|Order #7 (at 09:30:01)?", "Confirm booking 90ab12?|Order #12 (at 10:00:59)?", "1 2"},
		"alike but for id": {"Keep a1b2?|Keep this?|Keep c3d4?", "Keep e5f6?|Keep this?|Keep 0a0b?", "1 2 3"},
		"a secret":         {"Use ghp_" + strings.Repeat("a1B2", 9) + "?|Sure?", "Use ghp_" + strings.Repeat("c3D4", 9) + "?|Sure?", "1 2"},
		"another amount":   {"Pay 5000 for 567dc5?", "Pay 9000 for 90ab12?", ":3: none of the step's answers matches the question: Pay 9000"},
	} {
		t.Run(name, func(t *testing.T) {
			saved := strings.Split(c.saved, "|")
			b := Open(t).Add(Served(t, "s", mcptest.Handler(asking(saved, strings.Split(c.later, "|")))))
			call := b.Start("s", "echo", "{}")
			for at := range saved {
				Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Accept, Content: wire.Object("n", strconv.Itoa(at+1))}))
			}
			Must(call.Wait())(t)
			path := WriteFlow(t, flow.Blank)
			Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: "addCall", CallID: call.ID}}))(t)
			Contains(t, answersSent(b.Restart(Headless), path), c.want)
		})
	}
}

func TestOnlyAnswersWithTheSameConditionTakeTurns(t *testing.T) {
	for keys, want := range map[string]string{
		`answers: [{accept: {n: 1}}, {decline: true}]`:                                                 "1 1 1",
		`answers: [{when: .message == "A", accept: {n: 1}}, {when: .message != "B", accept: {n: 2}}]`:  "1 1 1",
		`answers: [{when: .message, accept: {n: 1}}, {when: .message, accept: {n: 2}}], each: "[1,2]"`: "1 2 2 1 2 2",
	} {
		thrice := []string{"A", "A", "A"}
		b := Open(t, Headless).Add(Served(t, "s", mcptest.Handler(asking(thrice, thrice))))
		Equal(t, answersSent(b, WriteFlow(t, "version: 1\nsteps:\n- {server: s, tool: echo, "+keys+"}\n")), want)
	}
}

func TestASavedQuestionWithNoTextLeavesOthersTheirAnswers(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		blocks := strings.Replace(Sampling, `{"type":"text","text":"Hi"}`, `[{"type":"text","text":"Hi"}]`, 1)
		call := b.Start("s", "ask", blocks)
		Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Accept, Text: "Ghent"}))
		Must(call.Wait())(t)
		path := WriteFlow(t, flow.Blank)
		Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: "addCall", CallID: call.ID}}))(t)
		b = b.Restart(Headless)
		state, problems := b.RunFlow(path, nil)
		Equal(t, string(state)+problems, "passed")
		Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: "set", Step: "ask", Key: "args", Value: Sampling}}))(t)
		_, problems = b.RunFlow(path, nil)
		Contains(t, problems, "none of the step's answers matches")
	})
}

func TestOnlyASoleAnswerThatConsentsToNothingOutlastsNamesAndNumbers(t *testing.T) {
	for name, c := range map[string]struct{ action, saved, later, want string }{
		"a name and a number": {"decline", `Mail 3 files of "a b" to Zoë Roy?`, `Mail 12 files of "c" to Bob?`, "passed"},
		"other words":         {"decline", "Mail 3 files to Zoë?", "Sell 3 files to Zoë?", "widen or remove"},
		"a consent":           {"accept", "Delete project Staging?", "Delete project Production?", "widen or remove"},
		"two questions":       {"decline", "Ask Ann?|Ask Bob?", "Ask Cy?", "widen or remove"},
	} {
		t.Run(name, func(t *testing.T) {
			saved := strings.Split(c.saved, "|")
			b := Open(t).Add(Served(t, "s", mcptest.Handler(asking(saved, []string{c.later}))))
			call := b.Start("s", "echo", "{}")
			for range saved {
				Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Action(c.action), Content: `{"n":1}`}))
			}
			Must(call.Wait())(t)
			path := WriteFlow(t, flow.Blank)
			Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: "addCall", CallID: call.ID}}))(t)
			state, problems := b.Restart(Headless).RunFlow(path, nil)
			Contains(t, string(state)+problems, c.want)
		})
	}
}

func TestASavedChatAnswersEachCallAsItWasAnswered(t *testing.T) {
	for name, c := range map[string]struct {
		second, n, want string
		leftOut         bool
	}{
		"another question":   {"Sure?", "2", "1 2", false},
		"the same answer":    {"Keep a1b2?", "1", "1 1", false},
		"told apart by id":   {"Keep c3d4?", "2", "1 2", false},
		"nothing to tell by": {"Keep a1b2?", "2", "Keep a1b2?", true},
	} {
		t.Run(name, func(t *testing.T) {
			first, second := []string{"Keep a1b2?"}, []string{c.second}
			b := Open(t).Add(Served(t, "s", mcptest.Handler(asking(first, second, first, second))))
			chat := flowedit.Eval{Server: "s", Prompt: "Go"}
			for _, n := range []string{"1", c.n} {
				call := b.Start("s", "echo", "{}")
				Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Accept, Content: wire.Object("n", n)}))
				Must(call.Wait())(t)
				chat.Calls = append(chat.Calls, flowedit.ModelCall{Tool: "echo", Arguments: "{}", CallID: call.ID, IsApproved: true})
			}
			answers, leftOut, err := b.FlowEdits.AnswersOf(chat)
			Check(t, err)
			Equal(t, leftOut, c.leftOut)
			Equal(t, len(answers) == 0, c.leftOut)
			path := WriteFlow(t, flow.Blank)
			Must(b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: flowedit.AddEval, Eval: &chat}}))(t)

			b = b.Restart(Headless)
			provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Call("echo", "{}"), modeltest.Call("echo", "{}"), modeltest.Turn{Text: "Done"}))
			Check(t, b.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: "m", API: model.OpenAI, URL: provider.Endpoint.URL, ID: modeltest.ID}}))
			Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m"}))
			b.FlowRuns.Wait()
			Contains(t, answersOfStep(b, b.FlowRuns.Reports()[0].Steps[0]), c.want)
		})
	}
}
