package demo

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"
)

// tokenLifetime is short enough for a newcomer to see a refresh.
const tokenLifetime = 5 * time.Minute

// claims are those of a JWT access token (RFC 9068).
type claims struct {
	jwt.Claims
	ClientID string `json:"client_id"`
	Scope    string `json:"scope"`
}

func (a *authority) token(w http.ResponseWriter, r *http.Request) {
	id, secret, basic := r.BasicAuth()
	if !basic {
		id, secret = r.Form.Get("client_id"), r.Form.Get("client_secret")
	}
	if _, known := a.clients[id]; !known || id == ClientID && secret != ClientSecret {
		refuse(w, "invalid_client", "The client is unknown, or its secret is wrong.")
		return
	}
	if code, description := checkAccess(r); code != "" {
		refuse(w, code, description)
		return
	}
	var given *approval
	switch grant := r.Form.Get("grant_type"); {
	case grant == "authorization_code":
		given = take(a.codes, r.Form.Get("code"))
		if given != nil && (given.request.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.Form.Get("code_verifier")) ||
			given.request.Get("redirect_uri") != r.Form.Get("redirect_uri")) {
			given = nil
		}
	case grant == "refresh_token":
		// A spent one may have been stolen, so its whole family goes.
		if given = a.refresh[r.Form.Get("refresh_token")]; given != nil && given.refresh != r.Form.Get("refresh_token") {
			given.revoked = true
		}
	case grant == "client_credentials" && id == ClientID:
		r.Form.Set("client_id", id)
		a.issue(w, r, &approval{request: r.Form, subject: id}, false)
		return
	default:
		refuse(w, "unsupported_grant_type", "This client cannot use that grant.")
		return
	}
	if given == nil || given.revoked || given.request.Get("client_id") != id {
		refuse(w, "invalid_grant", "The code or refresh token is unknown, spent or revoked.")
		return
	}
	a.issue(w, r, given, true)
}

func (a *authority) issue(w http.ResponseWriter, r *http.Request, given *approval, renewable bool) {
	now := time.Now()
	granted := claims{ClientID: given.request.Get("client_id"), Scope: strings.Join(scopesIn(given.request), " "), Claims: jwt.Claims{
		Issuer: issuerOf(r), Subject: given.subject, Audience: jwt.Audience{resourceOf(r)}, ID: rand.Text(),
		IssuedAt: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(now.Add(tokenLifetime)),
	}}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: a.key}, new(jose.SignerOptions).WithType("at+jwt"))
	var token string
	if err == nil {
		token, err = jwt.Signed(signer).Claims(granted).Serialize()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	a.access[token] = given
	response := map[string]any{"access_token": token, "token_type": "Bearer", "expires_in": tokenLifetime.Seconds(), "scope": granted.Scope}
	if renewable {
		given.refresh = "demo-refresh-" + rand.Text()
		a.refresh[given.refresh], response["refresh_token"] = given, given.refresh
	}
	writeJSON(w, http.StatusOK, response)
}

// revoke ends an access token alone, or a refresh token with its family.
func (a *authority) revoke(_ http.ResponseWriter, r *http.Request) {
	delete(a.access, r.Form.Get("token"))
	if given := a.refresh[r.Form.Get("token")]; given != nil {
		given.revoked = true
	}
}

// scopesOf returns the scopes of a request's token, if that is good.
func (a *authority) scopesOf(r *http.Request) (scopes []string, good bool) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	a.mu.Lock()
	live := a.access[token] != nil && !a.access[token].revoked
	a.mu.Unlock()
	var granted claims
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.HS256})
	if !live || err != nil || parsed.Claims(a.key, &granted) != nil {
		return nil, false
	}
	return strings.Fields(granted.Scope), granted.ValidateWithLeeway(jwt.Expected{AnyAudience: jwt.Audience{resourceOf(r)}}, 0) == nil
}
