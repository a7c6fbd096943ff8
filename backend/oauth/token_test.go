package oauth

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"golang.org/x/oauth2"

	"patchbay/backend/config"
)

func TestATokenRequestCarriesTheResourceAndEveryExtraParameter(t *testing.T) {
	forms := make(chan string, 1)
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		form, _ := io.ReadAll(r.Body)
		forms <- r.URL.RawQuery + " " + string(form)
		_, _ = io.WriteString(w, `{"access_token":"new"}`)
	}))
	defer issuer.Close()
	extra := []config.Pair{{Name: "audience", Value: "a"}, {Name: "audience", Value: "b"}}
	client, err := New(Options{
		Server: config.Server{URL: issuer.URL, OAuth: config.OAuth{Params: extra}},
		Pool:   func(config.TLS) (*http.Transport, error) { return &http.Transport{}, nil },
		Learn:  func(string, string) {}, Mask: func(text string) string { return text }, Changed: func(*Step) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	before := grant{
		Authority: authority{TokenURL: issuer.URL + "?tenant=t", Resource: "r", Inside: true},
		Client:    identity{ID: "app", Secret: "s", Method: methodPost},
	}
	_, err = client.redeem(t.Context(), "", before, nil, func(ctx context.Context, flow oauth2.Config) (*oauth2.Token, error) {
		return flow.Exchange(ctx, "c")
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = "tenant=t audience=a&audience=b&client_id=app&client_secret=s&code=c&grant_type=authorization_code&resource=r"
	if got := <-forms; got != want {
		t.Errorf("sent %s", got)
	}
}
