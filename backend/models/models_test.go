package models_test

import (
	"fmt"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
)

var saysOK = modeltest.Turns(modeltest.Turn{Text: "OK"})

func TestAKeyIsSealedAndHuntedAfterARestart(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.AddScripted("m", model.Anthropic, saysOK)
	b = b.Restart(Unlocked(t))
	b.Call("s", "echo", `{"note":"`+modeltest.Key+`"}`)
	b.NowhereStored(modeltest.Key)
	Equal(t, Must(b.Models.All())(t)[0].Key, "[masked:model_api_key]")
	Equal(t, Must(b.Models.Open(t.Context(), "m"))(t).Key, modeltest.Key)
}

func TestASavedKeyGoesOnlyToTheAddressThatItWasEnteredFor(t *testing.T) {
	b := Open(t, Unlocked(t))
	b.AddScripted("m", model.OpenAI, saysOK)
	edit := models.Edit{PreviousName: "m", Model: Must(b.Models.All())(t)[0]}
	edit.Model.Name = "renamed"
	Equal(t, fmt.Sprint(Must(b.Models.Offered(t.Context(), edit))(t)), fmt.Sprint([]string{modeltest.ID, modeltest.OtherID}))
	Check(t, b.Models.Save(t.Context(), edit))
	edit.PreviousName = "renamed"
	Equal(t, Must(b.Models.Try(t.Context(), edit))(t).Message.Text, "OK")

	other := modeltest.Start(t, model.OpenAI, saysOK)
	edit.Model.URL = other.Endpoint.URL
	_, err := b.Models.Try(t.Context(), edit)
	Contains(t, fmt.Sprint(err, b.Models.Save(t.Context(), edit)), "enter it again the saved key")
	Equal(t, len(other.Requests()), 0)
}

func TestAReferenceNeedsNoKeyAndIsReadEachTime(t *testing.T) {
	b := Open(t, NoPassphrase)
	given := models.Model{Name: "m", API: model.Gemini, ID: "any", Key: modeltest.Key}
	Contains(t, fmt.Sprint(b.Models.Save(t.Context(), models.Edit{Model: given})), "cannot be sealed", "${OPENAI_API_KEY}")
	given.Key = "${MADE_UP_MODEL_KEY}"
	Check(t, b.Models.Save(t.Context(), models.Edit{Model: given}))
	_, err := b.Models.Open(t.Context(), "m")
	Contains(t, fmt.Sprint(err), "MADE_UP_MODEL_KEY")
	t.Setenv("MADE_UP_MODEL_KEY", modeltest.Key)
	Equal(t, Must(b.Models.Open(t.Context(), "m"))(t), model.Endpoint{API: model.Gemini, URL: model.Gemini.DefaultURL(), ID: "any", Key: modeltest.Key})
}

func TestWhatIsWrongWithAModelIsNamed(t *testing.T) {
	b := Open(t, Unlocked(t))
	Check(t, b.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: "plain", API: model.OpenAI, ID: "a", URL: "${MADE_UP_URL}", Key: "k-0123456789"}}))
	t.Setenv("MADE_UP_URL", "http://models.example/v1")
	_, err := b.Models.Open(t.Context(), "plain")
	Contains(t, fmt.Sprint(err), "unencrypted")
	Contains(t, fmt.Sprint(b.Models.Remove("plian")), `no model called "plian"`, "plain")
	for want, given := range map[string]models.Model{
		"already exists":                {Name: "plain", API: model.OpenAI, ID: "a"},
		"not \"claude\"":                {Name: "a", API: "claude", ID: "a"},
		"needs the id":                  {Name: "a", API: model.OpenAI},
		"cannot name":                   {API: model.OpenAI, ID: "a"},
		"unencrypted to models.example": {Name: "a", API: model.OpenAI, ID: "a", URL: "http://models.example", Key: "${ANY}"},
		"must start with http":          {Name: "a", API: model.OpenAI, ID: "a", URL: "ftp://models.example"},
	} {
		if err := b.Models.Save(t.Context(), models.Edit{Model: given}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: %v", given, err)
		}
	}
	Equal(t, len(Must(b.Models.All())(t)), 1)
}
