package history_test

import (
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/roster"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

const withSecret = `{"password":"made-up-value-12345"}`

func TestARemovedServersNameIsNotReplayedAsACommand(t *testing.T) {
	b := Open(t).Add(Stdio("make docs", mcptest.Options{}))
	request := pool.Request{Method: wire.CallTool, Name: "echo"}
	running := Must(b.Pool.Start(t.Context(), b.Ref("make docs"), request, pool.CallOptions{Source: wire.FromCLI}))(t)
	<-running.Done()
	Must(b.Roster.Remove(t.Context(), "make docs"))(t)
	Equal(t, Must(b.History.Replay(t.Context(), running.ID))(t).Reachable, false)
	Must(b.UndoRemove("make docs"))(t)
	Equal(t, Must(b.History.Replay(t.Context(), running.ID))(t).Reachable, true)
}

func TestARemovedServersSecretsAreNotItsNamesakes(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	inherited := func(id int64) bool { return Must(b.History.Replay(t.Context(), id))(t).Inherited }
	remove := func(name string) { Must(b.Roster.Remove(t.Context(), name))(t) }
	rename := func(from, to string) {
		Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: from, Server: Stdio(to, mcptest.Options{})}))(t)
	}
	old, plain := b.Call("s", "echo", withSecret).ID, b.Call("s", "echo", `{"a":1}`).ID
	remove("s")
	Must(b.UndoRemove("s"))(t)
	Equal(t, inherited(old), false)

	remove("s")
	b.Add(Stdio("s", mcptest.Options{}))
	own := b.Call("s", "echo", withSecret).ID
	check := func() {
		t.Helper()
		Equal(t, [3]bool{inherited(old), inherited(plain), inherited(own)}, [3]bool{true, false, false})
	}
	check()
	remove("s")
	Must(b.UndoRemove("s"))(t)
	check()
	b.Add(Stdio("unused", mcptest.Options{}))
	remove("unused")
	rename("s", "unused")
	Equal(t, Must(b.History.Replay(t.Context(), old))(t).Reachable, false) // it stays with the removed server
	Equal(t, inherited(own), false)
}

func TestARemovedServersCallOpensWithoutItsSecret(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	old := b.Call("s", "echo", withSecret).ID
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	Must(b.UndoRemove("s"))(t)
	Equal(t, Must(b.History.Request(t.Context(), old))(t).Arguments, withSecret)

	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("s", mcptest.Options{}))
	for range 2 {
		opened := Must(b.History.Request(t.Context(), old))(t)
		Contains(t, opened.Arguments, "[masked:password.")
		result := b.Call("s", "echo", opened.Arguments)
		Contains(t, FailureOf(t, result, wire.StageSettings), "[masked:password.", "belongs to a removed server of this name", "enter the value again")
		b = b.Restart(Unlocked(t))
	}

	// Once the user has given it to the new server, the mask is that server's too.
	b.Call("s", "echo", withSecret)
	Contains(t, b.Text("s", "echo", Must(b.History.Request(t.Context(), old))(t).Arguments), "made-up-value-12345")
}

func TestWithNoKeyANamesakeTakesOnlyItsOwnMasks(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	masked := func(arguments string) string {
		b.Call("s", "echo", arguments)
		return b.Pool.Masks(b.Ref("s")).Loose().Tagged(arguments)
	}
	old := masked(withSecret)
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("s", mcptest.Options{}))

	own := masked(`{"password":"another-value-67890"}`)
	Contains(t, own, "[masked:password.")
	Contains(t, b.Text("s", "echo", own), "another-value-67890")
	Contains(t, FailureOf(t, b.Call("s", "echo", old), wire.StageSettings), "belongs to a removed server of this name")

	b.Call("s", "echo", withSecret)
	Contains(t, b.Text("s", "echo", old), "made-up-value-12345")

	// Its own value is gone with the process, which is no fault of the removed server's.
	b = b.Restart()
	Contains(t, FailureOf(t, b.Call("s", "echo", own), wire.StageSettings), "was not stored")
}

func TestAMaskThatNoCallHasIsOfTheServerThatFirstHadIt(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	masked := func(arguments string) string { return b.Pool.Masks(b.Ref("s")).Loose().Tagged(arguments) }
	old := masked(withSecret)
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("s", mcptest.Options{}))

	own := masked(`{"password":"another-value-67890"}`)
	Contains(t, own, "[masked:password.")
	Contains(t, b.Text("s", "echo", own), "another-value-67890")
	Equal(t, masked(withSecret), old)
	Contains(t, FailureOf(t, b.Call("s", "echo", old), wire.StageSettings), "belongs to a removed server of this name")
}

func TestMaskingARemovedServersSecretAgainDoesNotPassItOn(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", withSecret)
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b = b.Add(Stdio("s", mcptest.Options{})).Restart(Unlocked(t))
	exported := b.Pool.Masks(b.Ref("s")).Loose().Tagged(withSecret)
	Contains(t, FailureOf(t, b.Call("s", "echo", exported), wire.StageSettings), "belongs to a removed server of this name")
}

func TestAMaskFollowsItsServerThroughARename(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{})).Add(Stdio("other", mcptest.Options{}))
	rename := func(from, to string) {
		Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: from, Server: Stdio(to, mcptest.Options{})}))(t)
	}
	b.Call("s", "echo", withSecret)
	masked := b.Pool.Masks(b.Ref("s")).Loose().Tagged(withSecret)
	rename("s", "t")
	b.Add(Stdio("s", mcptest.Options{}))
	Contains(t, FailureOf(t, b.Call("s", "echo", masked), wire.StageSettings), "enter the value again")
	Contains(t, b.Text("t", "echo", masked), "made-up-value-12345")

	Must(b.Roster.Remove(t.Context(), "t"))(t)
	rename("other", "t")
	Contains(t, FailureOf(t, b.Call("t", "echo", masked), wire.StageSettings), "enter the value again")
}

func TestARemovedServersSettingIsNotSentToItsNamesake(t *testing.T) {
	keyed := Stdio("s", mcptest.Options{})
	keyed.Env = append(keyed.Env, config.Pair{Name: "API_KEY", Value: "made-up-value-12345"})
	b := Open(t, Unlocked(t)).Add(keyed)
	Contains(t, b.Text("s", "echo", `{"a":"[masked:API_KEY]"}`), "made-up-value-12345")
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("s", mcptest.Options{}))
	Contains(t, FailureOf(t, b.Call("s", "echo", `{"a":"[masked:API_KEY]"}`), wire.StageSettings), "enter the value again")
}

func TestACallIsNotReplayedWithoutItsArguments(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	held := b.Hold("s")
	queued := b.Start("s", "echo", `{"only":"this"}`)
	other := Open(t, At(b.Home))
	_, err := other.History.Replay(t.Context(), queued.ID)
	Contains(t, fmt.Sprint(err), "arguments are not known")
	Eventually(t, "a call that was sent with no arguments can be replayed", func() bool {
		_, err := other.History.Replay(t.Context(), held.ID)
		return err == nil
	})
	Equal(t, Must(b.History.Replay(t.Context(), queued.ID))(t).Request.Arguments, `{"only":"this"}`)
}

func TestAnInterruptedCallIsNotComparedWithoutItsArguments(t *testing.T) {
	b, lost := KilledInQueue(t)
	whole := b.Call("s", "echo", `{"only":"this"}`)
	_, err := b.History.Diff(whole.ID, lost)
	Contains(t, fmt.Sprint(err), "arguments are not known")
	b.History.Index(t.Context())
	listed := Must(b.History.Calls(store.Filter{Search: "echo", Limit: 2}))(t)
	Equal(t, listed[0].ArgumentsUnknown, false)
	Equal(t, listed[1].ArgumentsUnknown, true)
}

func TestACallInMemoryFollowsItsServersNewName(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	id := b.Call("s", "echo", withSecret).ID
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: Stdio("old", mcptest.Options{})}))(t)
	b.Add(Stdio("s", mcptest.Options{}))
	Equal(t, Must(b.History.Replay(t.Context(), id))(t).Request.Server, "old")
	Equal(t, Must(b.Pool.Call(id))(t).Server, "old")
}

func TestACallInMemoryGoesWhenAnotherProcessPrunesIt(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	id := b.Call("s", "echo", withSecret).ID
	Must(Open(t, At(b.Home)).History.Prune(store.Pruning{Until: time.Now().Add(time.Hour).UnixMilli()}))(t)
	b.Pool.DropOutdated()
	_, err := b.Pool.Call(id)
	Equal(t, errors.Is(err, reject.ErrNotFound), true)
}

func TestACallWithItsOwnAccessIsReplayedOnlyWithIt(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	saved := b.Ref("s")
	for name, overrides := range map[string]config.Server{
		"roots":              {Roots: []string{t.TempDir()}},
		"client certificate": {TLS: config.TLS{CertFile: "client.pem"}},
		"OAuth grant":        {OAuth: config.OAuth{Grant: config.ClientCredentials}},
		"OAuth client":       {OAuth: config.OAuth{ClientID: "staging"}},
		"OAuth assertion":    {OAuth: config.OAuth{Assertion: "made.up.jwt"}},
		"OAuth scopes":       {OAuth: config.OAuth{Scopes: "read"}},
		"OAuth resource":     {OAuth: config.OAuth{Resource: "urn:staging"}},
		"OAuth parameters":   {OAuth: config.OAuth{Params: []config.Pair{{Name: "audience", Value: "staging"}}}},
		"OAuth issuer":       {OAuth: config.OAuth{TokenURL: "http://127.0.0.1/token"}},
	} {
		t.Run(name, func(t *testing.T) {
			own := saved.With(overrides)
			running := Must(b.Pool.Start(t.Context(), own, pool.Request{Method: wire.CallTool, Name: "echo"}, pool.CallOptions{Source: wire.FromCLI}))(t)
			<-running.Done()
			Contains(t, fmt.Sprint(b.History.CheckServer(running.ID, saved)), "with its own "+name+", which")
			Check(t, b.History.CheckServer(running.ID, own))
		})
	}
}

func TestAnUnconfirmedReplayIsJudgedByWhatTheServerListsNow(t *testing.T) {
	const harmless = `{"name":"tidy","inputSchema":{"type":"object"}}`
	const destructive = `{"name":"tidy","inputSchema":{"type":"object"},"annotations":{"destructiveHint":true}}`
	for refusal, now := range map[string]mcptest.Options{
		"": {Tools: []string{harmless}}, "now marks": {Tools: []string{destructive}}, "does not list": {},
		"db down": {Replies: map[string][]string{"tools/list": {`"error":{"code":-32603,"message":"db down"}`}}},
	} {
		var serving atomic.Value
		serving.Store(mcptest.Handler(mcptest.Options{Tools: []string{harmless}}))
		b := Open(t).Add(Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			serving.Load().(http.Handler).ServeHTTP(w, r)
		})))
		id := b.Call("s", "tidy", "{}").ID
		b = b.Restart()
		serving.Store(mcptest.Handler(now))

		replay := Must(b.History.Replay(t.Context(), id))(t)
		Equal(t, replay.Destructive+replay.Unlisted, "")
		replay.Request.Unconfirmed = true
		result := b.Request(replay.Request)
		if refusal != "" {
			Contains(t, FailureOf(t, result, wire.StageDiscovery), refusal)
			result = b.Request(Must(b.History.Replay(t.Context(), result.ID))(t).Request)
		}
		Equal(t, result.Failure, nil)
		Equal(t, len(b.Seen("s", wire.CallTool)), 2) // with the one that asks
	}
}

func TestASettingInACallKeepsTheValueThatItHad(t *testing.T) {
	const first, second = "Hq7Zx2Lm9Pw4Rt6Yb1Nc", "Vb3Kd8Sn5Jf2Gw7Xc4Ma"
	keyed := func(key string) config.Server {
		server := Stdio("s", mcptest.Options{})
		server.Env = append(server.Env, config.Pair{Name: "API_KEY", Value: key})
		return server
	}
	b := Open(t).Add(keyed(first))
	replay := func(id int64) pool.Result {
		again := Must(b.History.Replay(t.Context(), id))(t)
		Equal(t, again.Caveat, "")
		return b.Request(again.Request)
	}
	changes := func(before, after int64) int { return len(Must(b.History.Diff(before, after))(t)) }
	typed := b.Call("s", "echo", `{"key":"`+first+`"}`).ID
	named := b.Call("s", "echo", `{"key":"[masked:API_KEY]"}`).ID
	b = b.Restart()
	Equal(t, changes(typed, replay(named).ID), 0)
	held := b.Call("s", "echo", `{"key":"[masked:API_KEY]"}`).ID

	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: keyed(second)}))(t)
	present := b.Call("s", "echo", `{"key":"[masked:API_KEY]"}`).ID
	Contains(t, FailureOf(t, replay(held), wire.StageSettings), "enter [masked:API_KEY] to send the other value")
	b = b.Restart()
	Equal(t, changes(typed, present), 2) // the argument, and its echo
	Contains(t, FailureOf(t, replay(typed), wire.StageSettings), "enter [masked:API_KEY] to send the other value")
	Contains(t, TextOf(t, replay(present)), second)
	Equal(t, len(Must(b.Marks.Hidden(typed))(t)), 0)

	// A call that is still in memory has its value.
	recent := b.Call("s", "echo", `{"key":"`+second+`"}`).ID
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: keyed(first)}))(t)
	again := replay(recent)
	Contains(t, TextOf(t, again), second)
	Equal(t, changes(recent, again.ID), 0)
	b.Restart().NowhereStored(first, second)
}
