package inspect_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
)

func TestChangesAddUpUntilTheyAreDismissed(t *testing.T) {
	b := Open(t)
	connectTo := func(server string, tools ...string) {
		options := mcptest.Options{}
		for _, name := range tools {
			options.Tools = append(options.Tools, `{"name":"`+name+`","inputSchema":{"type":"object"}}`)
		}
		Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: server, Server: Served(t, "s", mcptest.Handler(options))}))(t)
		Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t)
		b.Pool.Disconnect(b.Ref("s"))
	}
	shown := func() string {
		var changes []string
		for _, change := range Must(b.Inspect.Changes("s"))(t).Changes {
			changes = append(changes, change.Name+" "+change.Rule)
		}
		return strings.Join(changes, ", ")
	}
	connectTo("", "a", "b")
	Equal(t, shown(), "")
	connectTo("s", "b", "c")
	Equal(t, shown(), "a removed, c added")
	connectTo("s", "c", "b")
	Equal(t, shown(), "a removed, c added")

	broken := mcptest.Options{Replies: map[string][]string{"tools/list": {`"error":{"code":-32603,"message":"no"}`}}}
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: Served(t, "s", mcptest.Handler(broken))}))(t)
	_, err := b.Pool.List(t.Context(), b.Ref("s"), registry.Tool)
	Equal(t, err != nil, true)
	b = b.Restart()
	Equal(t, shown(), "a removed, c added")

	connectTo("s", "b", "c", "d")
	Equal(t, shown(), "a removed, c added, d added")
	connectTo("s", "a", "b")
	Equal(t, shown(), "") // all is undone

	connectTo("s", "b")
	Equal(t, shown(), "a removed")
	Check(t, b.Inspect.DismissChanges("s"))
	Equal(t, shown(), "")
	connectTo("s", "b", "e")
	Equal(t, shown(), "e added")
	connectTo("s", "b")
	Equal(t, shown(), "")
}
