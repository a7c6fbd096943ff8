package core_test

import (
	"errors"
	"slices"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/rerun"
	"patchbay/backend/roster"
)

func TestUndoingARemovalBringsBackAllThatWentWithIt(t *testing.T) {
	b := open(t)
	listWith := func(previous, tool string) {
		options := mcptest.Options{Tools: []string{`{"name":"` + tool + `","inputSchema":{"type":"object"}}`}}
		must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: previous, Server: served(t, "s", mcptest.Handler(options))}))(t)
		must(b.Pool.List(t.Context(), b.ref("s"), registry.Tool))(t)
		b.Pool.Disconnect(b.ref("s"))
	}
	listWith("", "old")
	listWith("s", "new")
	check(t, b.Watch.Set(t.Context(), b.ref("s"), config.Watch{On: true, Paths: []string{t.TempDir()}, Build: "make"}))
	b.add(stdio("later", mcptest.Options{}))

	must(b.Roster.Remove(t.Context(), "s"))(t)
	equal(t, len(must(b.Pool.Catalog(b.ref("s"), registry.Tool))(t).Definitions), 0)
	must(b.Roster.Restore("s"))(t)
	_, err := b.Roster.Restore("s")
	equal(t, errors.Is(err, reject.ErrInvalid), true)

	must(b.Pool.Definition(b.ref("s"), registry.Tool, "new"))(t)
	equal(t, len(must(b.Inspect.Changes("s"))(t).Changes), 2)
	equal(t, must(b.Roster.List())(t)[0].Definition.Name, "s")
	watches := must(b.Watch.States())(t)
	watch := watches[slices.IndexFunc(watches, func(state rerun.State) bool { return state.Server == "s" })]
	equal(t, watch.Settings.On, true)
	equal(t, watch.Settings.Build, "make")
}

func TestARestoredServerGoesLastIfItsPlaceIsTaken(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	must(b.Roster.Remove(t.Context(), "s"))(t)
	b.add(stdio("other", mcptest.Options{}))
	must(b.Roster.Restore("s"))(t)
	equal(t, must(b.Roster.List())(t)[1].Definition.Name, "s")
}
