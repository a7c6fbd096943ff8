package roster_test

import (
	"errors"
	"slices"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/rerun"
	"patchbay/backend/roster"
)

func TestUndoingARemovalBringsBackAllThatWentWithIt(t *testing.T) {
	b := Open(t)
	listWith := func(previous, tool string) {
		options := mcptest.Options{Tools: []string{`{"name":"` + tool + `","inputSchema":{"type":"object"}}`}}
		Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: previous, Server: Served(t, "s", mcptest.Handler(options))}))(t)
		Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t)
		b.Pool.Disconnect(b.Ref("s"))
	}
	listWith("", "old")
	listWith("s", "new")
	Check(t, b.Watch.Set(t.Context(), b.Ref("s"), config.Watch{On: true, Paths: []string{t.TempDir()}, Build: "make"}))
	b.Add(Stdio("later", mcptest.Options{}))

	Must(b.Roster.Remove(t.Context(), "s"))(t)
	Equal(t, len(Must(b.Pool.Catalog(b.Ref("s"), registry.Tool))(t).Definitions), 0)
	_, err := b.Pool.Definition(b.Ref("s"), registry.Tool, "new")
	Equal(t, err.Error(), "the server s has been removed")
	Must(b.UndoRemove("s"))(t)
	_, err = b.UndoRemove("s")
	Equal(t, errors.Is(err, reject.ErrInvalid), true)

	Must(b.Pool.Definition(b.Ref("s"), registry.Tool, "new"))(t)
	Equal(t, len(Must(b.Inspect.Changes("s"))(t).Changes), 2)
	Equal(t, Must(b.Roster.List())(t)[0].Definition.Name, "s")
	watches := Must(b.Watch.States())(t)
	watch := watches[slices.IndexFunc(watches, func(state rerun.State) bool { return state.Server == "s" })]
	Equal(t, watch.Settings.On, true)
	Equal(t, watch.Settings.Build, "make")
}

func TestARestoredServerGoesLastIfItsPlaceIsTaken(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("other", mcptest.Options{}))
	Must(b.UndoRemove("s"))(t)
	Equal(t, Must(b.Roster.List())(t)[1].Definition.Name, "s")
}

func TestEachRemovalOfOneNameCanBeUndone(t *testing.T) {
	b := Open(t)
	var removals []string
	for _, region := range []string{"north", "south"} {
		b.Add(WithEnv("REGION", region))
		removals = append(removals, Must(b.Roster.Remove(t.Context(), "s"))(t).Removal)
	}
	for i, region := range []string{"north", "south"} {
		restored := Must(b.Roster.Restore("s", removals[i]))(t)
		Contains(t, b.Text(restored.Name, "env", "{}"), region)
	}
}

func TestEachUndoBringsBackOnlyItsOwnDrafts(t *testing.T) {
	drafts := []map[string]string{
		{"echo": `{"text":"of the first"}`, "env": ""},
		{"echo": `{"password":"of the second"}`, "env": `{"token":"of the second"}`},
	}
	for _, order := range [][]int{{0, 1}, {1, 0}} {
		b := Open(t, Unlocked(t))
		var removals []string
		for _, own := range drafts {
			b.Add(Stdio("s", mcptest.Options{}))
			for tool, text := range own {
				if text != "" {
					Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, tool, text))
				}
			}
			removals = append(removals, Must(b.Roster.Remove(t.Context(), "s"))(t).Removal)
		}
		for _, i := range order {
			restored := Must(b.Roster.Restore("s", removals[i]))(t)
			for tool, text := range drafts[i] {
				Equal(t, Must(b.Drafts.Get(t.Context(), b.Ref(restored.Name), registry.Tool, tool))(t), text)
			}
		}
	}
}
