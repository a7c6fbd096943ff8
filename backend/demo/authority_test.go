package demo_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"patchbay/backend/demo"
)

func TestTheAuthorityHoldsClientsToTheRules(t *testing.T) {
	handler := demo.WithOAuth(demo.Handler())
	send := func(method, target, form string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(t.Context(), method, "http://127.0.0.1"+target, strings.NewReader(form))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response
	}
	const back = "&redirect_uri=http://127.0.0.1:1/back"
	ask := "/authorize?client_id=demo&response_type=code&code_challenge_method=S256&code_challenge=" + oauth2.S256ChallengeFromVerifier("right")
	approve := func() string {
		id := regexp.MustCompile(`name="id" value="(\w+)"`).FindStringSubmatch(send(http.MethodGet, ask+back, "").Body.String())[1]
		location, _ := url.Parse(send(http.MethodPost, "/consent", "choice=approve&id="+id).Header().Get("Location"))
		return "grant_type=authorization_code&code=" + location.Query().Get("code") + back
	}
	redeem := func(what, form, wantError string) (refresh string) {
		answer := gjson.Parse(send(http.MethodPost, "/token", form+"&client_id=demo&client_secret=demo-secret").Body.String())
		if answer.Get("error").Str != wantError {
			t.Errorf("%s: got %s, want the error %q", what, answer, wantError)
		}
		return "grant_type=refresh_token&refresh_token=" + answer.Get("refresh_token").Str
	}

	redeem("a wrong verifier", approve()+"&code_verifier=wrong", "invalid_grant")
	code := approve() + "&code_verifier=right"
	first := redeem("a code", code, "")
	redeem("a spent code", code, "invalid_grant")
	second := redeem("a refresh token", first, "")
	redeem("a spent refresh token", first, "invalid_grant")
	redeem("the rest of its family", second, "invalid_grant")

	if got := send(http.MethodGet, ask+"&redirect_uri=https://elsewhere.invalid/", "").Code; got != http.StatusBadRequest {
		t.Errorf("a redirect off loopback: got %d", got)
	}
	if got := send(http.MethodGet, "/authorize?client_id=demo&response_type=code"+back, "").Header().Get("Location"); !strings.Contains(got, "error=invalid_request") {
		t.Errorf("no PKCE: sent back to %q", got)
	}
}
