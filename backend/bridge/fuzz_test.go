package bridge_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"patchbay/backend/bridge"
	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

func shopServer(t *testing.T, args ...string) config.Server {
	script := Must(filepath.Abs("../fuzzrun/testdata/shop/server.mjs"))(t)
	return config.Server{Name: "saved", Transport: config.Stdio, Command: "node", Args: append([]string{script}, args...)}
}

func choicesFor(view bridge.ServerView) bridge.FuzzChoices {
	return bridge.FuzzChoices{Revision: view.Revision, Generation: view.Generation, Calls: 20}
}

func fuzzToEnd(t *testing.T, api *bridge.API, server string, choices bridge.FuzzChoices) (run bridge.FuzzView) {
	Check(t, api.StartFuzz(server, choices))
	Eventually(t, "the run has ended", func() bool {
		run = Must(api.Fuzz(server))(t)
		return run.State != flow.Running
	})
	return run
}

func TestAnAllowanceIsForTheToolAndTheEnvironmentThatWereSeen(t *testing.T) {
	_, api := openProject(t, shopServer(t, "--mended"))
	approve(t, api)
	inDev := Must(api.Servers())(t)[0]
	choices := choicesFor(inDev)
	choices.Allowed = []bridge.FuzzTool{
		{Name: "restock", NeedsAllowing: true}, {Name: "set_price", NeedsAllowing: true, Destructive: true}, {Name: "*", NeedsAllowing: true},
	}
	run := fuzzToEnd(t, api, inDev.Name, choices)
	Equal(t, slices.Equal(run.LeftOut, []string{"add_review", "set_price", "create_order", "ship_order"}), true)

	Check(t, api.SetEnvironment("staging"))
	Equal(t, errors.Is(api.StartFuzz(inDev.Name, choices), reject.ErrInvalid), true)
	Equal(t, Must(api.Fuzz(inDev.Name))(t).State, flow.Pending)
}

func TestARunOnAnotherMachineNeedsItsHostAndStaysInItsProject(t *testing.T) {
	_, api := openProject(t, shopServer(t, "https://shop.example.com/mcp")) // which the shop ignores
	approve(t, api)
	view := Must(api.Servers())(t)[0]
	choices := choicesFor(view)
	choices.ConfirmedHost = "other.example.com"
	Equal(t, errors.Is(api.StartFuzz(view.Name, choices), fuzzrun.ErrRemote), true)
	choices.ConfirmedHost = Must(api.FuzzHost(view.Name))(t)
	Check(t, api.StartFuzz(view.Name, choices))
	Equal(t, errors.Is(api.SetEnvironment("staging"), reject.ErrInvalid), true)
	api.CancelFuzz(view.Name)
	Check(t, api.SetEnvironment("staging"))
}

func TestAFindingOfAnOutsiderIsSavedOnceItHasANameInTheProject(t *testing.T) {
	b, api := openProject(t, shopServer(t))
	b.Add(shopServer(t, "--not-the-projects"))
	run := fuzzToEnd(t, api, "saved", choicesFor(Must(api.Servers())(t)[1]))
	keys := []string{run.Findings[0].Key}
	_, err := api.SaveFindings("saved", keys)
	Equal(t, errors.Is(err, servers.ErrNotInProject), true)
	Check(t, api.TakeFor("saved", "s"))
	paths := Must(api.SaveFindings("saved", keys))(t)
	Equal(t, Must(api.Flow(paths[0]))(t).Steps[0].Server, "s")
	_, err = api.SaveFindings("saved", []string{"of another run"})
	Equal(t, errors.Is(err, reject.ErrNotFound), true)
}
