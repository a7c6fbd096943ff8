package bridge_test

import (
	"fmt"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/model"
	"patchbay/backend/modeltest"
	"patchbay/backend/playground"
)

func TestAChatCallsNothingInAnEnvironmentThatWasLeft(t *testing.T) {
	b, api := openProject(t, WithEnv())
	approve(t, api)
	Check(t, api.SetEnvironment("staging"))
	approve(t, api)
	b.AddScripted("m", model.OpenAI, func(model.Request) modeltest.Turn { return modeltest.Call("echo", "{}") })
	prompt := playground.Prompt{Text: "Go", Setup: playground.Setup{
		Servers: []playground.ChosenServer{{Server: Must(api.Servers())(t)[0].Name}}, Sides: []playground.Side{{Model: "m"}},
	}}
	outcome := func(id int64) string {
		turn := Must(b.Chats.Entries(id, 0))(t)[1].Turn
		return fmt.Sprint(turn.End, " ", turn.Calls[0].CallID, " ", turn.Calls[0].Told)
	}

	id := Must(b.Chats.Start(t.Context(), prompt))(t)
	Eventually(t, "the call waits", func() bool { return b.Chats.Live(id).Sides[0].Approval != nil })
	Check(t, api.SetEnvironment("dev"))
	Check(t, b.Chats.Decide(id, b.Chats.Live(id).Sides[0].Approval.ID, playground.AllowOnce))
	Eventually(t, "the answer ends", func() bool { return !b.Chats.Live(id).Running })
	Equal(t, outcome(id), "serverChanged 0 The environment was changed from staging to dev meanwhile, so the call was not made.")

	// The same for a call that needs no approval, when the environment changes while the model thinks.
	b.AddScripted("slow", model.OpenAI, func(model.Request) modeltest.Turn {
		if err := api.SetEnvironment("staging"); err != nil {
			t.Error(err)
		}
		return modeltest.Call("echo", "{}")
	})
	prompt.Setup.Sides[0].Model = "slow"
	asked := Must(b.Chats.Put(t.Context(), prompt, playground.Face{Allow: []string{"*"}}))(t)
	Must(asked.Run(t.Context()))(t)
	Equal(t, outcome(asked.ChatID), "serverChanged 0 The environment was changed from dev to staging meanwhile, so the call was not made.")
}
