package core_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

const secret = `s3cret "quoted"/value`

func withEnv(pairs ...string) config.Server {
	server := stdio("s", mcptest.Options{})
	for i := 0; i < len(pairs); i += 2 {
		server.Env = append(server.Env, config.Pair{Name: pairs[i], Value: pairs[i+1]})
	}
	return server
}

func TestAnEchoedSecretIsLiveButNowhereStored(t *testing.T) {
	t.Setenv("OUR_TOKEN", "referenced-secret")
	server := withEnv("API_KEY", secret, "INNOCENT", "${OUR_TOKEN}", "DATABASE_URL", "postgres://app:db-password@db/shop", "MAX_TOKENS", "100")
	server.Args = append(server.Args, "--api-key", "argument-secret")
	b := open(t).add(server)
	result := b.call("s", "env", "")
	contains(t, textOf(t, must(b.Pool.Call(result.ID))(t)), secret, "referenced-secret", "db-password")
	b.text("s", "echo", `{"a":"argument-secret","nested":`+wire.Quote(wire.Quote(secret))+`}`)
	b.text("s", "grow", `{"tool":{"name":"t","description":"db-password","inputSchema":{}}}`)
	eventually(t, "it is listed", func() bool { return must(b.Pool.Catalog(b.ref("s"), registry.Tool))(t).Find("t") != nil })
	b.call("s", "exit", `{"code":1,"stderr":"argument-secret"}`)
	b.nowhereStored("s3cret", "referenced-secret", "db-password", "argument-secret")
	b = b.restart()
	b.nowhereStored("s3cret", "referenced-secret", "db-password", "argument-secret")
	contains(t, textOf(t, must(b.Pool.Call(result.ID))(t)), "API_KEY=[masked:API_KEY]", "MAX_TOKENS=100")
	contains(t, b.text("s", "env", ""), "API_KEY="+secret)
}

func TestHeadersAndKeysInAURLAreSentButNotStored(t *testing.T) {
	sound := mcptest.Handler(mcptest.Options{})
	server := served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer header-secret" || r.FormValue("key") != "query-secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Set-Cookie", "id=cookie-secret")
		sound.ServeHTTP(w, r)
	}))
	server.URL += "?key=query-secret"
	server.Headers = []config.Pair{{Name: "Authorization", Value: "Bearer header-secret"}}
	b := open(t).add(server).restart()
	b.text("s", "echo", `{"said":"header-secret"}`)
	b.restart().nowhereStored("header-secret", "query-secret", "cookie-secret")
}

func TestTypedPasswordsAreMaskedAndAMaskIsNeverSent(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"pin":{"type":"string","format":"password"}}}}`}}))
	const first = `{"pin":"first-pin-typed","api_key":"named-like-one"}`
	id := b.call("s", "login", first).ID
	b.call("s", "login", `{"pin":"second-pin-typed"}`)
	asked := b.start("s", "ask", form)
	check(t, b.Pool.Questions.Answer(b.question().ID, pool.Answer{Action: pool.Accept, Content: `{"pin":"answered-pin"}`}))
	contains(t, textOf(t, must(asked.Wait())(t)), "answered-pin")
	check(t, b.Drafts.Save(t.Context(), b.ref("s"), registry.Tool, "login", `{"pin":"draft-pin"}`))

	masked := must(b.Pool.Call(id))(t).Arguments
	contains(t, masked, "[masked:pin.")
	equal(t, b.text("s", "login", masked), first)
	b = b.restart()
	b.nowhereStored("first-pin-typed", "named-like-one", "second-pin-typed", "answered-pin", "draft-pin")
	equal(t, b.text("s", "login", masked), first)
	b.nowhereStored("first-pin-typed", "named-like-one")
	must(b.History.Prune(store.Pruning{}))(t)
	b = b.restart()
	contains(t, failureOf(t, b.call("s", "login", masked), wire.StageSettings), "enter the value again")
	equal(t, must(b.Drafts.Get(t.Context(), b.ref("s"), registry.Tool, "login"))(t), `{"pin":"draft-pin"}`)
}

func TestWithNoKeyNothingIsSavedAndEachWayOutWorks(t *testing.T) {
	b := open(t, noPassphrase)
	_, err := b.Roster.Save(t.Context(), roster.Edit{Server: withEnv("API_KEY", secret)})
	equal(t, errors.Is(err, vault.ErrNeedsPassphrase), true)
	contains(t, err.Error(), "API_KEY", "PATCHBAY_PASSPHRASE", "${VAR}", "plain", "this run")
	equal(t, len(must(b.Roster.List())(t)), 0)

	must(b.Roster.Save(t.Context(), roster.Edit{Server: withEnv("API_KEY", secret), KeepForRun: true}))(t)
	contains(t, b.text("s", "env", ""), secret)
	b = b.restart(noPassphrase)
	b.nowhereStored("s3cret")
	contains(t, failureOf(t, b.call("s", "env", ""), wire.StageSecrets), "enter it again")

	plain := withEnv("API_KEY", "not-so-secret", "OTHER_KEY", "${UNSET_KEY:-}", "DEBUG", "1")
	plain.Plain = []string{"API_KEY"}
	equal(t, must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: plain}))(t), "")
	contains(t, b.text("s", "env", ""), "API_KEY=not-so-secret")
	must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: withEnv("NODE_ENV", "production")}))(t)
	contains(t, b.restart(noPassphrase).text("s", "env", ""), "NODE_ENV=production")
}

func TestEditingKeepsMaskedValuesAndRevealReturnsThem(t *testing.T) {
	b := open(t).add(withEnv("API_KEY", secret, "REGION", "north-of-here"))
	b.nowhereStored("s3cret")
	edited := b.server("s").Definition
	equal(t, edited.Env[0].Value+" "+edited.Env[1].Value, "[masked:API_KEY] north-of-here")
	broken := edited.Clone()
	broken.Env[0].Value = "[masked:API_KEY9"
	_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: broken})
	contains(t, fmt.Sprint(err), "API_KEY holds part of a mask")
	edited.Name, edited.Env[0].Name = "renamed", "TOKEN"
	must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	equal(t, must(b.Roster.Reveal(t.Context(), "renamed", "[masked:TOKEN]"))(t), secret)

	b = b.restart(noPassphrase)
	equal(t, errors.Is(b.Pool.Connect(t.Context(), b.ref("renamed")), vault.ErrNeedsPassphrase), true)
	contains(t, b.Vault.Unlock("wrong").Error(), "wrong")
	check(t, b.Vault.Unlock("correct horse"))
	contains(t, b.text("renamed", "env", ""), "TOKEN="+secret, "REGION=north-of-here")
}

func TestAnUnsavedServerIsRecordedWithoutItsSecrets(t *testing.T) {
	b := open(t, noPassphrase)
	name := b.use(stdio("", mcptest.Options{}).Target()+" --token=unsaved-secret", config.Server{Env: []config.Pair{{Name: "PASSWORD", Value: secret}}})
	contains(t, name, "--token=[masked:token]")
	contains(t, b.text(name, "env", ""), secret)
	b.restart().nowhereStored("unsaved-secret", "s3cret")
}

func TestAnUnsetReferenceIsNamed(t *testing.T) {
	b := open(t).add(withEnv("A", "${NOT_SET_ANYWHERE}"))
	contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageSettings), "${NOT_SET_ANYWHERE}")
}

func TestCredentialsDoNotLeaveInCleartext(t *testing.T) {
	b := open(t)
	server := config.Server{Name: "s", Transport: config.HTTP, URL: "http://mcp.example/", Headers: []config.Pair{{Name: "X-Api-Key", Value: "k"}}}
	_, err := b.Roster.Save(t.Context(), roster.Edit{Server: server})
	contains(t, err.Error(), "unencrypted")
	t.Setenv("WHERE", "http://mcp.example/")
	server.URL = "${WHERE}"
	b.add(server)
	contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageSettings), "unencrypted")
	server.Name, server.URL, server.AllowCleartext = "allowed", "http://mcp.example/", true
	b.add(server)
}

func TestTheDataFolderIsOwnerOnly(t *testing.T) {
	b := open(t, at(filepath.Join(t.TempDir(), "new folder?#"))).add(stdio("s", mcptest.Options{}))
	b.call("s", "blob", `{"bytes":100000}`)
	files := 0
	check(t, filepath.Walk(b.home, func(path string, info os.FileInfo, err error) error {
		if files++; err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", strings.TrimPrefix(path, b.home), info.Mode())
		}
		return err
	}))
	equal(t, files, 8)
}

func TestAPasswordFieldIsMaskedInAComposedCall(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"pin":{"format":"password"}}}}`}}))
	contains(t, textOf(t, b.do(wire.CallTool, "", `{"name":"login","arguments":{"pin":"composed-pin"}}`)), "composed-pin")
	const frame = `{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"login","arguments":{"pin":"raw-text-pin"}}}`
	contains(t, textOf(t, b.do(pool.RawMethod, "", frame)), "raw-text-pin")
	b.restart().nowhereStored("composed-pin", "raw-text-pin")
}
