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

	. "patchbay/backend/coretest"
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
	for format := range formatOf(t, Open(t).Home) {
		t.Run(fmt.Sprint(format+1), func(t *testing.T) {
			home, archive := t.TempDir(), Must(zip.OpenReader(fmt.Sprintf("testdata/formats/store%d.zip", format+1)))(t)
			defer archive.Close()
			Check(t, os.CopyFS(home, archive))
			Equal(t, formatOf(t, home), format+1)
			b := Open(t, At(home))
			hasFixtureServers(b)
			hasFixtureHistory(b)
			if format+1 >= 2 {
				Equal(t, slices.ContainsFunc(Must(b.Watch.States())(t), func(w rerun.State) bool { return w.Server == "local" && w.Settings.Build == "make" }), true)
			}

			// It also takes new work.
			b.Add(WithEnv("API_KEY", Secret))
			Equal(t, b.Call("s", "echo", "").ID, 6)
			Must(b.Inspect.Changes("s"))(t)
			Equal(t, Must(b.History.Prune(store.Pruning{Server: "local"}))(t), 3)
			Equal(t, len(TextOf(t, Must(b.Restart().Pool.Call(2))(t))), 70_000)
		})
	}
}

func formatOf(t *testing.T, home string) (format int) {
	db := Must(sql.Open("sqlite", filepath.Join(home, "patchbay.db")))(t)
	defer db.Close()
	Check(t, db.QueryRowContext(t.Context(), "PRAGMA user_version").Scan(&format))
	return format
}

func hasFixtureServers(b *Bench) {
	t, ctx := b.T, b.T.Context()
	local, _, errLocal := b.Servers.Unsealed(ctx, b.Ref("local"))
	remote, _, errRemote := b.Servers.Unsealed(ctx, b.Ref("remote"))
	Check(t, errors.Join(errLocal, errRemote))
	Equal(t, fmt.Sprint(local.Target(), local.Env), "mcptest mcptest-serve '{}'[{API_KEY key-0123456789} {MODE fast}]")
	Equal(t, fmt.Sprint(remote.URL, remote.Headers), "http://127.0.0.1:17841/mcp[{X-Api-Key header-0123456789}]")
	Equal(t, b.Server("imported").Unapproved, true)
	Equal(t, Must(b.Pool.Catalog(b.Ref("local"), registry.Tool))(t).Find("blob") != nil, true)
	Equal(t, Must(b.Pool.SignIns.Status(ctx, b.Ref("remote")))(t).State, oauth.SignedIn)
	Equal(t, len(Must(b.Pool.SignIns.AccessToken(ctx, b.Ref("remote")))(t)), 26)
	Equal(t, Must(b.Drafts.Get(ctx, b.Ref("local"), registry.Tool, "echo"))(t), `{"said":"unsent"}`)
	Equal(t, Must(b.Drafts.Get(ctx, b.Ref("local"), registry.Tool, "login"))(t), `{"password":"draft-0123456789"}`)
	Equal(t, Must(b.Drafts.Layout())(t), `{"tabs":[]}`)
}

func hasFixtureHistory(b *Bench) {
	t := b.T
	listed := func(filter store.Filter) string {
		var rows []string
		filter.Limit = 50
		for _, call := range Must(b.History.Calls(filter))(t) {
			rows = append(rows, fmt.Sprint(call.ID, " ", call.Server, " ", call.Name, " ", call.Outcome))
			Equal(t, Must(b.History.CallFrames(call.ID))(t)[0].Method, wire.CallTool)
		}
		return strings.Join(rows, ", ")
	}
	Equal(t, listed(store.Filter{}), "5 local hold interrupted, 4 local exit failed, 3 remote echo ok, 2 local blob ok, 1 local echo ok")
	Equal(t, listed(store.Filter{Pinned: true}), "2 local blob ok")
	Equal(t, listed(store.Filter{Search: "kettle"}), "1 local echo ok")  // in its index
	Equal(t, listed(store.Filter{Search: "teapot"}), "3 remote echo ok") // not yet
	Equal(t, TextOf(t, Must(b.Pool.Call(1))(t)), `{"said":"kettle","key_echo":"[masked:API_KEY]"}`)
	Equal(t, TextOf(t, Must(b.Pool.Call(2))(t)), strings.Repeat("x", 70_000))
	Contains(t, FailureOf(t, Must(b.Pool.Call(4))(t), wire.StageCall), "farewell")
	b.Logs("local", "farewell", "tools/list")
}

func TestAFlowOfVersion1Runs(t *testing.T) {
	b := Open(t, Headless).Add(Stdio("s", mcptest.Options{Replies: map[string][]string{
		wire.ReadResource: {`"result":{"contents":[{"uri":"test://a","text":"a"}]}`}, wire.GetPrompt: {`"result":{"messages":[]}`},
	}}))
	report := b.FlowReport("testdata/formats/version1.flow.yaml", map[string]string{"api_key": `"given-secret"`})
	got := report.Problems.Error()
	for _, step := range report.Steps {
		got += fmt.Sprint(step.ID, ":", step.State, step.Problems.Error(), " ")
	}
	Equal(t, got, "echo:passed each:passed local:passed skipped:skipped polled:passed asked:passed refused:passed resource:passed prompt:passed step10:passed ")
}
