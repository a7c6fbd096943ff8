package mask_test

import (
	"net/http"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func TestAnEchoedSecretIsLiveButNowhereStored(t *testing.T) {
	t.Setenv("OUR_TOKEN", "referenced-secret")
	server := WithEnv("API_KEY", Secret, "INNOCENT", "${OUR_TOKEN}", "DATABASE_URL", "postgres://app:db-password@db/shop", "MAX_TOKENS", "100")
	server.Args = append(server.Args, "--api-key", "argument-secret")
	b := Open(t).Add(server)
	result := b.Call("s", "env", "")
	Contains(t, TextOf(t, Must(b.Pool.Call(result.ID))(t)), Secret, "referenced-secret", "db-password")
	b.Text("s", "echo", `{"a":"argument-secret","nested":`+wire.Quote(wire.Quote(Secret))+`}`)
	b.Text("s", "grow", `{"tool":{"name":"t","description":"db-password","inputSchema":{}}}`)
	Eventually(t, "it is listed", func() bool { return Must(b.Pool.Catalog(b.Ref("s"), registry.Tool))(t).Find("t") != nil })
	b.Call("s", "exit", `{"code":1,"stderr":"argument-secret"}`)
	b.NowhereStored("s3cret", "referenced-secret", "db-password", "argument-secret")
	b = b.Restart()
	b.NowhereStored("s3cret", "referenced-secret", "db-password", "argument-secret")
	Contains(t, TextOf(t, Must(b.Pool.Call(result.ID))(t)), "API_KEY=[masked:API_KEY]", "MAX_TOKENS=100")
	Contains(t, b.Text("s", "env", ""), "API_KEY="+Secret)
}

func TestHeadersAndKeysInAURLAreSentButNotStored(t *testing.T) {
	sound := mcptest.Handler(mcptest.Options{})
	server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer header-secret" || r.FormValue("key") != "query-secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Set-Cookie", "id=cookie-secret")
		sound.ServeHTTP(w, r)
	}))
	server.URL += "?key=query-secret"
	server.Headers = []config.Pair{{Name: "Authorization", Value: "Bearer header-secret"}}
	b := Open(t).Add(server).Restart()
	b.Text("s", "echo", `{"said":"header-secret"}`)
	b.Restart().NowhereStored("header-secret", "query-secret", "cookie-secret")
}

func TestAnUnsavedServerIsRecordedWithoutItsSecrets(t *testing.T) {
	b := Open(t, NoPassphrase)
	name := b.Use(Stdio("", mcptest.Options{}).Target()+" --token=unsaved-secret", config.Server{Env: []config.Pair{{Name: "PASSWORD", Value: Secret}}})
	Contains(t, name, "--token=[masked:token]")
	Contains(t, b.Text(name, "env", ""), Secret)
	b.Restart().NowhereStored("unsaved-secret", "s3cret")
}
