package oauth_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	. "patchbay/backend/coretest"
)

// members is a JSON object.
type members = map[string]any

// bend lays change over the issuer's answers at an endpoint, such as "token".
// If change returns a refusal, that is sent in their place.
func bend(t *testing.T, endpoint string, change func(r *http.Request) (refusal members, edit func(answer members))) *Guarded {
	g := GuardSound(t)
	g.Server.URL = Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) != endpoint {
			g.ServeHTTP(w, r)
			return
		}
		var answer members
		var edit func(members)
		g.With(func() { answer, edit = change(r) })
		if answer != nil {
			w.WriteHeader(http.StatusBadRequest)
		} else {
			sound := httptest.NewRecorder()
			g.ServeHTTP(sound, r)
			_ = json.Unmarshal(sound.Body.Bytes(), &answer)
			w.WriteHeader(sound.Code)
		}
		if edit != nil {
			edit(answer)
		}
		_ = json.NewEncoder(w).Encode(answer)
	})).URL
	return g
}

func TestRegistrationNamesItsScopesAndIsRepeatedForMore(t *testing.T) {
	for name, c := range map[string]struct {
		refuses    func(scope string, earlier int) bool
		registered string
		newClient  bool
	}{
		"any is taken":        {func(string, int) bool { return false }, "read;read write", true},
		"scopes are refused":  {func(scope string, _ int) bool { return scope != "" }, "read;;read write;", true},
		"registration closes": {func(_ string, earlier int) bool { return earlier > 0 }, "read;read write;", false},
	} {
		t.Run(name, func(t *testing.T) {
			var registered []string
			g := bend(t, "register", func(r *http.Request) (refusal members, _ func(members)) {
				var asked struct{ Scope string }
				_ = json.NewDecoder(r.Body).Decode(&asked)
				if c.refuses(asked.Scope, len(registered)) {
					refusal = members{"error": "invalid_client_metadata"}
				}
				registered = append(registered, asked.Scope)
				return refusal, nil
			})
			b := g.SignedIn(automatic)
			g.With(func() { g.Needs = "write" })
			b.Text("s", "echo", "")
			Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
			g.With(func() { Equal(t, strings.Join(registered, ";"), c.registered) })
			asked := g.Seen("authorize")
			Equal(t, asked[0].Get("client_id") != asked[1].Get("client_id"), c.newClient)
		})
	}
}

func TestAClientWhoseSecretHasExpiredIsRegisteredAgain(t *testing.T) {
	for expiry, registrations := range map[int64]int{0: 1, time.Now().Add(time.Hour).Unix(): 1, time.Now().Unix(): 2} {
		g := bend(t, "register", func(*http.Request) (members, func(members)) {
			return nil, func(answer members) { answer["client_secret_expires_at"] = expiry }
		})
		b := g.SignedIn().Restart(g.Person)
		Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
		Equal(t, len(g.Seen("register")), registrations)
	}
}
