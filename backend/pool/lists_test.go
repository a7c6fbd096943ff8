package pool_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/store"
)

func TestDiscoveryFollowsPagesRefreshesAndIsCached(t *testing.T) {
	EveryWay(t, mcptest.Options{PageSize: 3}, func(t *testing.T, b *Bench) {
		Equal(t, len(Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t).Definitions), len(mcptest.ToolNames))
		revision := b.Server("s").CatalogRevision
		// The stream that carries the notification opens in the background.
		Eventually(t, "the new tool is listed", func() bool {
			b.Text("s", "grow", `{"tool":{"name":"new_tool","inputSchema":{}}}`)
			return Must(b.Pool.Catalog(b.Ref("s"), registry.Tool))(t).Find("new_tool") != nil
		})
		Equal(t, b.Server("s").CatalogRevision != revision, true)
		b = b.Restart()
		Equal(t, Must(b.Pool.Definition(b.Ref("s"), registry.Tool, "new_tool"))(t).Label, "New Tool")
		Equal(t, b.Server("s").Status, session.Disconnected)
	})
}

func TestAnUnchangedListIsStoredOnce(t *testing.T) {
	tool := `{"name":"wordy","description":"` + strings.Repeat("word ", 8000) + `","inputSchema":{"type":"object"}}`
	b := Open(t, Headless).Add(Served(t, "s", mcptest.Handler(mcptest.Options{Tools: []string{tool}})))
	connect := func() int64 {
		b.Text("s", "echo", "")
		b.Pool.Disconnect(b.Ref("s"))
		return Must(b.History.Size())(t)
	}
	before := connect()
	for range 4 {
		connect()
	}
	if grown := connect() - before; grown > 2*int64(len(tool)) {
		t.Fatalf("five more connections took %d bytes", grown)
	}
	Equal(t, len(Must(os.ReadDir(filepath.Join(b.Home, "bodies")))(t)), 1)
	_, found, err := b.History.FrameRows(store.FrameFilter{Server: "s", Search: "wordy", Count: 10})
	Check(t, err)
	Equal(t, found, 6)
}
