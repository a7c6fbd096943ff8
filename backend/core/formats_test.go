package core_test

import (
	"archive/zip"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/registry"
	"patchbay/backend/rerun"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// storeN.zip is a data folder as the program of format N wrote it, under the
// passphrase that open gives. A new format adds one with the same contents.
func TestAStoreOfEveryFormatOpensWhole(t *testing.T) {
	for format := range formatOf(t, open(t).home) {
		t.Run(fmt.Sprint(format+1), func(t *testing.T) {
			home, archive := t.TempDir(), must(zip.OpenReader(fmt.Sprintf("testdata/formats/store%d.zip", format+1)))(t)
			defer archive.Close()
			check(t, os.CopyFS(home, archive))
			equal(t, formatOf(t, home), format+1)
			b := open(t, at(home))
			b.hasFixtureServers()
			b.hasFixtureHistory()
			if format+1 >= 2 {
				equal(t, slices.ContainsFunc(must(b.Watch.States())(t), func(w rerun.State) bool { return w.Server == "local" && w.Settings.Build == "make" }), true)
			}

			// It also takes new work.
			b.add(withEnv("API_KEY", secret))
			equal(t, b.call("s", "echo", "").ID, 6)
			must(b.Inspect.Changes("s"))(t)
			equal(t, must(b.History.Prune(store.Pruning{Server: "local"}))(t), 3)
			equal(t, len(textOf(t, must(b.restart().Pool.Call(2))(t))), 70_000)
		})
	}
}

func formatOf(t *testing.T, home string) (format int) {
	db := must(sql.Open("sqlite", filepath.Join(home, "patchbay.db")))(t)
	defer db.Close()
	check(t, db.QueryRowContext(t.Context(), "PRAGMA user_version").Scan(&format))
	return format
}

func (b *bench) hasFixtureServers() {
	t, ctx := b.t, b.t.Context()
	local, _, errLocal := b.Servers.Unsealed(ctx, b.ref("local"))
	remote, _, errRemote := b.Servers.Unsealed(ctx, b.ref("remote"))
	check(t, errors.Join(errLocal, errRemote))
	equal(t, fmt.Sprint(local.Target(), local.Env), "mcptest mcptest-serve '{}'[{API_KEY key-0123456789} {MODE fast}]")
	equal(t, fmt.Sprint(remote.URL, remote.Headers), "http://127.0.0.1:17841/mcp[{X-Api-Key header-0123456789}]")
	equal(t, b.server("imported").Unapproved, true)
	equal(t, must(b.Pool.Catalog(b.ref("local"), registry.Tool))(t).Find("blob") != nil, true)
	equal(t, must(b.Pool.SignIns.Status(ctx, b.ref("remote")))(t).State, oauth.SignedIn)
	equal(t, len(must(b.Pool.SignIns.AccessToken(ctx, b.ref("remote")))(t)), 26)
	equal(t, must(b.Drafts.Get(ctx, b.ref("local"), registry.Tool, "echo"))(t), `{"said":"unsent"}`)
	equal(t, must(b.Drafts.Get(ctx, b.ref("local"), registry.Tool, "login"))(t), `{"password":"draft-0123456789"}`)
	equal(t, must(b.Drafts.Layout())(t), `{"tabs":[]}`)
}

func (b *bench) hasFixtureHistory() {
	t := b.t
	listed := func(filter store.Filter) string {
		var rows []string
		filter.Limit = 50
		for _, call := range must(b.History.Calls(filter))(t) {
			rows = append(rows, fmt.Sprint(call.ID, " ", call.Server, " ", call.Name, " ", call.Outcome))
			equal(t, must(b.History.CallFrames(call.ID))(t)[0].Method, wire.CallTool)
		}
		return strings.Join(rows, ", ")
	}
	equal(t, listed(store.Filter{}), "5 local hold interrupted, 4 local exit failed, 3 remote echo ok, 2 local blob ok, 1 local echo ok")
	equal(t, listed(store.Filter{Pinned: true}), "2 local blob ok")
	equal(t, listed(store.Filter{Search: "kettle"}), "1 local echo ok")  // in its index
	equal(t, listed(store.Filter{Search: "teapot"}), "3 remote echo ok") // not yet
	equal(t, textOf(t, must(b.Pool.Call(1))(t)), `{"said":"kettle","key_echo":"[masked:API_KEY]"}`)
	equal(t, textOf(t, must(b.Pool.Call(2))(t)), strings.Repeat("x", 70_000))
	contains(t, failureOf(t, must(b.Pool.Call(4))(t), wire.StageCall), "farewell")
	b.logs("local", "farewell", "tools/list")
}

func TestAFlowOfVersion1Runs(t *testing.T) {
	b := open(t, headless).add(stdio("s", mcptest.Options{Replies: map[string][]string{
		wire.ReadResource: {`"result":{"contents":[{"uri":"test://a","text":"a"}]}`}, wire.GetPrompt: {`"result":{"messages":[]}`},
	}}))
	report := b.flowReport("testdata/formats/version1.flow.yaml", map[string]string{"api_key": `"given-secret"`})
	got := report.Problems.Error()
	for _, step := range report.Steps {
		got += fmt.Sprint(step.ID, ":", step.State, step.Problems.Error(), " ")
	}
	equal(t, got, "echo:passed each:passed local:passed skipped:skipped polled:passed asked:passed refused:passed resource:passed prompt:passed step10:passed ")
}
