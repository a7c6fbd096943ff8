package bridge_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/bridge"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/modeltest"
	"patchbay/backend/playground"
	"patchbay/backend/xslices"
)

func TestAnEvalOfAChatHasOneServerAndAllowsOnlyWhatRan(t *testing.T) {
	api := bridge.New(t.Context(), Open(t).Add(Stdio("a", mcptest.Options{})).Add(Stdio("b", mcptest.Options{})).Core, nil)
	provider := modeltest.StartLocal(t, modeltest.Turns(
		modeltest.Call("b_echo", `{"message":"one"}`), modeltest.Call("a_echo", `{"message":"two"}`), modeltest.Turn{Text: "Done."}))
	name := Must(api.SaveModel(editFor(provider, modeltest.ID)))(t)
	setup := playground.Setup{Servers: []playground.ChosenServer{{Server: "a"}, {Server: "b"}}, Sides: []playground.Side{{Model: name}}}
	id := Must(api.StartChat(playground.Prompt{Setup: setup, Text: "Go."}))(t)
	news := func() bridge.ChatNews { return Must(api.NextInChat(id, bridge.ChatCursor{Version: -1, Stored: -1}))(t) }
	var decided int64
	for _, verdict := range []playground.Verdict{playground.AllowOnce, playground.Deny} {
		Eventually(t, "a call waits", func() bool {
			approval := news().Live.Sides[0].Approval
			return approval != nil && approval.ID != decided
		})
		decided = news().Live.Sides[0].Approval.ID
		Check(t, api.DecideCall(id, decided, verdict))
	}
	Eventually(t, "the answer has ended", func() bool { return len(api.BusyChats()) == 0 })
	entries := news().Entries

	whole := Must(api.ChatEval(id, entries[1].ID, -1))(t)
	Equal(t, whole.Eval.Server, "b")
	Equal(t, len(whole.Eval.Calls), 1)
	Equal(t, whole.Eval.Calls[0].IsApproved, true)
	if notes := strings.Join(whole.Notes, "\n"); !strings.Contains(notes, "may call echo without asking") || !strings.Contains(notes, "it keeps b") {
		t.Errorf("the notes are:\n%s", notes)
	}

	denied := Must(api.ChatEval(id, entries[2].ID, 0))(t)
	Equal(t, denied.Eval.Server, "a")
	Equal(t, denied.Call.Place, 0)
	Equal(t, denied.Call.Arguments, `{"message":"two"}`)
	Equal(t, denied.Call.IsApproved, false)
}

func TestAChatIsNotSavedAsAnEvalOfSomethingElse(t *testing.T) {
	api := bridge.New(t.Context(), Open(t).Add(Stdio("a", mcptest.Options{})).Core, nil)
	done := modeltest.Turn{Text: "Done."}
	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Call("echo", `{"a":`), done, modeltest.Call("nosuch", "{}"), done, done))
	name := Must(api.SaveModel(editFor(provider, modeltest.ID)))(t)
	evalOf := func(without ...string) string {
		setup := playground.Setup{Servers: []playground.ChosenServer{{Server: "a", Without: without}}, Sides: []playground.Side{{Model: name}}}
		id := Must(api.StartChat(playground.Prompt{Setup: setup, Text: "Go."}))(t)
		Eventually(t, "the answer has ended", func() bool { return len(api.BusyChats()) == 0 })
		entries := Must(api.NextInChat(id, bridge.ChatCursor{Version: -1, Stored: -1}))(t).Entries
		made, err := api.ChatEval(id, entries[1].ID, -1)
		return fmt.Sprint(made.Notes, err)
	}
	Contains(t, evalOf(), "fails until the model gets them right")
	Contains(t, evalOf(), `"nosuch", which it was not given`)
	all := xslices.Map(Must(api.ChatTools("a"))(t), func(tool bridge.ChatTool) string { return tool.Name })
	Contains(t, evalOf(all...), "this chat has none of a's")
}
