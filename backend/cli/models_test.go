//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

// obey is a model that does what the first word of the prompt says.
func obey(request model.Request) modeltest.Turn {
	verb, rest, _ := strings.Cut(strings.TrimSpace(request.Messages[0].Text), " ")
	tool, arguments, _ := strings.Cut(rest, " ")
	results := request.Messages[len(request.Messages)-1].Results
	switch {
	case verb == "loop", verb == "call" && results == nil:
		return modeltest.Call(tool, arguments)
	case verb == "call":
		return modeltest.Turn{Text: "Told: " + results[0].Text}
	case verb == "setup":
		text := strings.Fields(request.System)[0]
		for _, tool := range request.Tools {
			text += " " + tool.Name
		}
		return modeltest.Turn{Text: text}
	}
	turn, isKnown := map[string]modeltest.Turn{
		"429":    {Status: 429},
		"break":  {Text: "Half of", Break: true},
		"cut":    {Text: "Half of", Ending: model.CutOff},
		"refuse": {Ending: model.Refused},
		"hold":   {Text: "So far", Hold: make(chan struct{})},
		"paint":  {Text: "\x1b[31mred"},
	}[verb]
	if !isKnown {
		turn.Text = "Heard: " + request.Messages[0].Text
	}
	return turn
}

func runModelScripts(t *testing.T, api model.API, files ...string) {
	t.Helper()
	provider := modeltest.Start(t, api, obey)
	runScripts(t, testscript.Params{Files: files, Setup: func(env *testscript.Env) error {
		env.Setenv("API", string(api))
		env.Setenv("URL", provider.Endpoint.URL)
		env.Setenv("KEY", modeltest.Key)
		env.Setenv("KEYLESS", modeltest.StartLocal(t, obey).Endpoint.URL)
		return nil
	}})
}

func TestEachAPI(t *testing.T) {
	t.Parallel()
	for _, api := range model.APIs {
		t.Run(string(api), func(t *testing.T) {
			t.Parallel()
			runModelScripts(t, api, "testdata/models/api.txtar")
		})
	}
}

func TestModels(t *testing.T) {
	t.Parallel()
	runModelScripts(t, model.OpenAI, "testdata/models/add.txtar", "testdata/models/ask.txtar", "testdata/models/terminal.txtar")
}
