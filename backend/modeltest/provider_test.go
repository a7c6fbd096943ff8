package modeltest_test

import (
	"strings"
	"testing"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

func TestItRefusesWhatAVendorWould(t *testing.T) {
	for _, api := range model.APIs {
		turn := modeltest.Call("add", "{}")
		turn.Reasoning = "Adding."
		provider := modeltest.Start(t, api, modeltest.Turns(turn))
		question := model.Message{Role: model.User, Text: "Add"}
		reply, err := provider.Endpoint.Ask(t.Context(), model.Request{Messages: []model.Message{question}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		result := model.Message{Role: model.User, Results: []model.ToolResult{{CallID: reply.Message.Calls[0].ID, Name: "add"}}}
		wrong := map[string]model.Request{
			"no message":             {},
			"a result with no call":  {Messages: []model.Message{question, result}},
			"a call with no result":  {Messages: []model.Message{question, reply.Message, question}},
			"a tool with a bad name": {Messages: []model.Message{question}, Tools: []model.Tool{{Name: "a b"}}},
		}
		if api != model.OpenAI {
			forged, lost := reply.Message, reply.Message
			forged.Signed = strings.ReplaceAll(forged.Signed, "c2ln", "AAAA")
			lost.Signed = map[model.API]string{model.Gemini: `{"calls":[{}]}`}[api]
			wrong["a changed signature"] = model.Request{Messages: []model.Message{question, forged, result}}
			wrong["a lost signature"] = model.Request{Messages: []model.Message{question, lost, result}}
		}
		for name, request := range wrong {
			if reply, _ := provider.Endpoint.Ask(t.Context(), request, nil); reply.Exchange.Status != 400 {
				t.Errorf("%s answered %d to %s", api, reply.Exchange.Status, name)
			}
		}
	}
}
