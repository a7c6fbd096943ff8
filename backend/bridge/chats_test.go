package bridge_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"patchbay/backend/bridge"
	"patchbay/backend/converse"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
	"patchbay/backend/playground"
)

func editFor(provider *modeltest.Provider, id string) models.Edit {
	return models.Edit{Model: models.Model{API: model.OpenAI, URL: provider.Endpoint.URL, ID: id}}
}

func TestAModelIsNamedAfterItsIDAndItsFailureStaysWhole(t *testing.T) {
	api := bridge.New(t.Context(), Open(t).Core, nil)
	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Status: http.StatusUnauthorized}))
	var names []string
	for _, id := range []string{`C:\models\Qwen3-0.6B.gguf`, "qwen3:0.6b", "模型"} {
		names = append(names, Must(api.SaveModel(editFor(provider, id)))(t))
	}
	Equal(t, fmt.Sprint(names), "[qwen3-0-6b qwen3-0-6b-2 model]")
	tried := Must(api.TryModel(editFor(provider, modeltest.ID)))(t)
	if tried.Failure == nil || tried.Failure.Hint == "" {
		t.Errorf("a refused try gave %+v", tried)
	}
}

func TestAChatSendsAgainOnlyWhatCanStillChange(t *testing.T) {
	api := bridge.New(t.Context(), Open(t).Add(Stdio("s", mcptest.Options{})).Core, nil)
	long := `{"message":"` + strings.Repeat("word ", 5000) + `"}`
	tools := Must(api.ChatTools("s"))(t)
	Equal(t, len(tools), 0) // looking starts no server
	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Call("nothing", "{}"), modeltest.Call("echo", long), modeltest.Turn{Text: "Done."}))
	name := Must(api.SaveModel(editFor(provider, modeltest.ID)))(t)
	setup := playground.Setup{Servers: []playground.ChosenServer{{Server: "s"}}, Sides: []playground.Side{{Model: name}}}
	id := Must(api.StartChat(playground.Prompt{Setup: setup, Text: "Go."}))(t)
	Eventually(t, "the call waits", func() bool {
		busy := api.BusyChats()
		return len(busy) == 1 && busy[0].Asks
	})

	news := Must(api.NextInChat(id, bridge.ChatCursor{Version: -1, Stored: -1}))(t)
	Equal(t, len(news.Entries), 3)
	waiting, approval := news.Entries[2], news.Live.Sides[0].Approval
	Equal(t, news.Cursor.From, waiting.ID)
	Equal(t, approval.Call.Asked.Arguments, long)
	if call := waiting.Turn.Calls[0]; call.Interrupted || len(call.Arguments) > len(long)/10 {
		t.Errorf("the waiting call is shown as %+v", call)
	}

	Check(t, api.DecideCall(id, approval.ID, playground.Deny))
	Eventually(t, "the answer has ended", func() bool { return len(api.BusyChats()) == 0 })
	news = Must(api.NextInChat(id, news.Cursor))(t)
	Equal(t, len(news.Entries), 2)
	Equal(t, news.Entries[0].Turn.Calls[0].State, converse.NotAllowed)
	Equal(t, news.Cursor.From, news.Entries[1].ID+1)
}

func TestAnUnsentPromptKeepsNoKnownSecretInClear(t *testing.T) {
	const password, key = "correct-horse-battery-4711", "plainlooking-0815-abcdef"
	b := Open(t).Add(WithEnv("DB_PASSWORD", password))
	saved := models.Model{API: model.OpenAI, URL: "https://llm.example.com/v1", ID: "m", Key: key}
	Must(bridge.New(t.Context(), b.Core, nil).SaveModel(models.Edit{Model: saved}))(t)
	b = b.Restart()
	api := bridge.New(t.Context(), b.Core, nil)
	for chat, secret := range []string{password, key} {
		Check(t, api.SaveDraft("", "", "chat", strconv.Itoa(chat), "try "+secret))
		Equal(t, Must(api.Draft("", "chat", strconv.Itoa(chat)))(t), "try "+secret)
	}
	b.NowhereStored(password, key)
}
