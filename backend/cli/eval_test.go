//go:build unix

package cli_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"patchbay/backend/core"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
)

// obedient does what a prompt says: calls as `TOOL ARGS`, parted by "; ", in which LAST is the id in the last result.
func obedient() modeltest.Script {
	var asked atomic.Int64
	return func(request model.Request) modeltest.Turn {
		prompt, done := request.Messages[0].Text, len(request.Messages)/2
		orders := strings.Split(prompt, "; ")
		switch {
		case len(request.Tools) == 0:
			return modeltest.Turn{Text: "\"Is ${{ $x }} in stock?\"\n"}
		case prompt == "down":
			return modeltest.Turn{Status: http.StatusUnauthorized}
		case prompt == "cut":
			return modeltest.Turn{Text: "Half", Ending: model.CutOff}
		case prompt == "loop":
			return modeltest.Call(request.Tools[0].Name, "{}")
		case prompt == "waver" && done == 0 && asked.Add(1)%2 == 1, prompt == "choose" && strings.Contains(fmt.Sprint(request.Tools), "Finds"):
			return modeltest.Call("search_products", "{}")
		case done >= len(orders) || !strings.Contains(orders[done], " {"):
			return modeltest.Turn{Text: "Done with " + prompt}
		}
		name, arguments, _ := strings.Cut(orders[done], " ")
		for _, result := range request.Messages[len(request.Messages)-1].Results {
			arguments = strings.ReplaceAll(arguments, "LAST", gjson.Get(result.Text, "order_id").String())
		}
		return modeltest.Call(name, arguments)
	}
}

func TestEvals(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/evals", Setup: func(env *testscript.Env) error {
		c, err := core.Open(core.Options{Home: env.Getenv("PATCHBAY_HOME")})
		if err != nil {
			return err
		}
		url := modeltest.StartLocal(t, obedient()).Endpoint.URL
		for _, name := range []string{"local", "other"} {
			err = errors.Join(err, c.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: name, API: model.OpenAI, URL: url, ID: modeltest.ID}}))
		}
		return errors.Join(err, c.Close())
	}})
}
