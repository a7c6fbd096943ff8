package core_test

import (
	"errors"
	"slices"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
)

func TestUndoingARemovalBringsBackAllThatWentWithIt(t *testing.T) {
	b := open(t)
	listWith := func(previous, tool string) {
		options := mcptest.Options{Tools: []string{`{"name":"` + tool + `","inputSchema":{"type":"object"}}`}}
		must(b.SaveServer(t.Context(), core.Edit{PreviousName: previous, Server: served(t, "s", mcptest.Handler(options))}))(t)
		must(b.List(t.Context(), "s", registry.Tool))(t)
		b.Disconnect("s")
	}
	listWith("", "old")
	listWith("s", "new")
	check(t, b.SetWatch(t.Context(), "s", config.Watch{On: true, Paths: []string{t.TempDir()}, Build: "make"}))
	b.add(stdio("later", mcptest.Options{}))

	must(b.RemoveServer(t.Context(), "s"))(t)
	equal(t, len(must(b.Catalog("s", registry.Tool))(t).Definitions), 0)
	must(b.RestoreServer("s"))(t)
	_, err := b.RestoreServer("s")
	equal(t, errors.Is(err, core.ErrInvalid), true)

	must(b.Definition("s", registry.Tool, "new"))(t)
	equal(t, len(must(b.Changes("s"))(t).Changes), 2)
	equal(t, must(b.Servers())(t)[0].Definition.Name, "s")
	watches := must(b.Watches())(t)
	watch := watches[slices.IndexFunc(watches, func(state core.WatchState) bool { return state.Server == "s" })]
	equal(t, watch.Settings.On, true)
	equal(t, watch.Settings.Build, "make")
}

func TestARestoredServerGoesLastIfItsPlaceIsTaken(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	must(b.RemoveServer(t.Context(), "s"))(t)
	b.add(stdio("other", mcptest.Options{}))
	must(b.RestoreServer("s"))(t)
	equal(t, must(b.Servers())(t)[1].Definition.Name, "s")
}
