package core_test

import (
	"strings"
	"testing"

	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
)

func TestChangesAddUpUntilTheyAreDismissed(t *testing.T) {
	b := open(t)
	connectTo := func(server string, tools ...string) {
		options := mcptest.Options{}
		for _, name := range tools {
			options.Tools = append(options.Tools, `{"name":"`+name+`","inputSchema":{"type":"object"}}`)
		}
		must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: server, Server: served(t, "s", mcptest.Handler(options))}))(t)
		must(b.Pool.List(t.Context(), b.ref("s"), registry.Tool))(t)
		b.Pool.Disconnect(b.ref("s"))
	}
	shown := func() string {
		var changes []string
		for _, change := range must(b.Inspect.Changes("s"))(t).Changes {
			changes = append(changes, change.Name+" "+change.Rule)
		}
		return strings.Join(changes, ", ")
	}
	connectTo("", "a", "b")
	equal(t, shown(), "")
	connectTo("s", "b", "c")
	equal(t, shown(), "a removed, c added")
	connectTo("s", "c", "b")
	equal(t, shown(), "a removed, c added")

	broken := mcptest.Options{Replies: map[string][]string{"tools/list": {`"error":{"code":-32603,"message":"no"}`}}}
	must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: served(t, "s", mcptest.Handler(broken))}))(t)
	_, err := b.Pool.List(t.Context(), b.ref("s"), registry.Tool)
	equal(t, err != nil, true)
	b = b.restart()
	equal(t, shown(), "a removed, c added")

	connectTo("s", "b", "c", "d")
	equal(t, shown(), "a removed, c added, d added")
	connectTo("s", "a", "b")
	equal(t, shown(), "") // all is undone

	connectTo("s", "b")
	equal(t, shown(), "a removed")
	check(t, b.Inspect.DismissChanges("s"))
	equal(t, shown(), "")
	connectTo("s", "b", "e")
	equal(t, shown(), "e added")
	connectTo("s", "b")
	equal(t, shown(), "")
}
