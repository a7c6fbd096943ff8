package oauth_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

// withTokenEndpoint is a guarded server whose token requests go through answer.
func withTokenEndpoint(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, sound http.Handler)) *Guarded {
	g := Guard(t, mcptest.Handler(mcptest.Options{}))
	g.Server.URL = Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/token") {
			answer(w, r, g.Authority)
		} else {
			g.ServeHTTP(w, r)
		}
	})).URL
	return g
}

func TestASloppyTokenResponseSignsIn(t *testing.T) {
	for _, lifetime := range []string{`3600.0`, `"3599.5"`, `""`, `null`} {
		b := withTokenEndpoint(t, func(w http.ResponseWriter, r *http.Request, sound http.Handler) {
			answer := httptest.NewRecorder()
			sound.ServeHTTP(answer, r)
			members := map[string]json.RawMessage{}
			_ = json.Unmarshal(answer.Body.Bytes(), &members)
			members["expires_in"] = json.RawMessage(lifetime)
			w.Header().Set("Content-Type", "text/plain")
			_ = json.NewEncoder(w).Encode(members)
		}).SignedIn()
		Equal(t, b.Text("s", "echo", ""), "{}")
	}
}

func TestARefusalThatRepeatsTheRequestIsMasked(t *testing.T) {
	g := withTokenEndpoint(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":"invalid_grant","error_description":"bad %s and %s by %s"}`,
			r.FormValue("code"), r.FormValue("code_verifier"), r.Header.Get("Authorization"))
	})
	g.Server.OAuth.ClientID, g.Server.OAuth.ClientSecret = "app", "the-app-secret"
	b := Open(t, g.Person).Add(g.Server)
	const masked = "bad [masked:code] and [masked:code_verifier] by Basic [masked:"
	Contains(t, fmt.Sprint(b.Pool.SignIns.Login(t.Context(), b.Ref("s"))), masked)
	Contains(t, string(Must(json.Marshal(authStatus(b)))(t)), masked)
}

func TestAnOutageAtTheTokenEndpointIsNoRefusal(t *testing.T) {
	const hangUp = 0
	for status, stage := range map[int]wire.Stage{
		http.StatusServiceUnavailable: wire.StageHTTP, http.StatusTooManyRequests: wire.StageHTTP,
		hangUp: wire.StageConnect, http.StatusBadRequest: wire.StageAuth,
	} {
		g := withTokenEndpoint(t, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			if status == hangUp {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
		})
		g.Server.OAuth = config.OAuth{Grant: config.ClientCredentials, ClientID: "app", ClientSecret: "the-app-secret"}
		said := FailureOf(t, Open(t).Add(g.Server).Call("s", "echo", ""), stage)
		Contains(t, said, "the authorization server")
		Equal(t, strings.Contains(said, "refused"), stage == wire.StageAuth)
	}
}
