package history_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestTheWireLogIsFiltered(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	b.Text("s", "echo", `{"pad":"`+strings.Repeat("x", 100_000)+`","at":"The End"}`)
	b.Text("s", "echo", `{"a":"100%"}`)
	count := func(search string, kinds ...wire.Kind) int {
		_, total, err := b.History.FrameRows(store.FrameFilter{Server: "s", Search: search, Kinds: kinds})
		Check(t, err)
		return total
	}
	Equal(t, count("the end"), 2)
	Equal(t, count("the end", wire.Result), 1)
	Equal(t, count("%"), 2)
	Equal(t, count("INITIALIZE", wire.Request, wire.Result), 2)
}
