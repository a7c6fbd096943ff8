package oauth_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/wire"
)

const tenant = "/aaaabbbb-0000-cccc-1111-dddd2222eeee/v2.0"

// likeEntra names an issuer at the path named, whose metadata gives its path as claimed.
func likeEntra(t *testing.T, named, claimed string) (g *Guarded, base string) {
	g = GuardSound(t)
	g.Server.URL = Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.Replace(r.URL.Path, named+"/", "/tenant/", 1)
		g.ServeHTTP(w, r)
	})).URL
	base = strings.TrimSuffix(g.Server.URL, "/mcp")
	g.Server.OAuth.ClientID = "app"
	g.Resource = members{"authorization_servers": []string{base + named}}
	g.Metadata = members{"issuer": base + claimed, "cloud_instance_name": "cloud.example", "scopes_supported": []string{"offline_access"}}
	return g, base
}

func TestAnIssuerForManyTenantsAnswersOnlyAsOneOfThem(t *testing.T) {
	const template = "/{tenantid}/v2.0"
	for _, c := range []struct{ named, claimed, iss, says string }{
		{"/organizations/v2.0", template, "BASE" + tenant, ""},
		{"/common/v2.0", template, "BASE" + tenant, ""},
		{"/common/v2.0", template, "https://other.example" + tenant, "an issuer other than"},
		{"/common/v2.0", template, "BASE/other/v2.0", "an issuer other than"},
		{"/common/v2.0", template, "BASE" + tenant + "/more", "an issuer other than"},
		{"/common/v2.0", "/common/v2.0", "BASE" + tenant, "an issuer other than"},
		{"/common/v2.0", "/{tenantid}/v1.0", "BASE" + tenant, "its issuer is"},
		{"/realm/v2.0", template, "BASE" + tenant, "its issuer is"},
	} {
		g, base := likeEntra(t, c.named, c.claimed)
		g.Tamper = setParam("iss", strings.Replace(c.iss, "BASE", base, 1))
		g.Server.OAuth.Issuer = base + c.named
		b := Open(t, g.Person).Add(g.Server)
		err := b.Pool.SignIns.Login(t.Context(), b.Ref("s"))
		if c.says != "" {
			Contains(t, fmt.Sprint(err), c.says)
			Equal(t, len(g.Seen("token")), 0)
			continue
		}
		Check(t, err)
		Equal(t, g.Seen("authorize")[0].Get("scope"), "read offline_access")
		Equal(t, g.Seen("authorize")[0].Has("prompt"), false)
		revokeAccess(g)
		Equal(t, b.Restart().Text("s", "echo", ""), "{}")
	}
}

func TestTheHintsOnBadMetadataWork(t *testing.T) {
	endpoints := func(issuer string) config.OAuth {
		return config.OAuth{ClientID: "app", AuthorizationURL: issuer + "/authorize", TokenURL: issuer + "/token"}
	}
	for _, c := range []struct {
		metadata, resource members
		flag               string
		follow             func(issuer string) config.OAuth
	}{
		{members{"code_challenge_methods_supported": nil}, nil, "--issuer", func(issuer string) config.OAuth { return config.OAuth{Issuer: issuer} }},
		{members{"issuer": "https://other.example"}, nil, "--authorization-url, --token-url", endpoints},
		{nil, members{"resource": "api://app"}, "--resource", func(string) config.OAuth { return config.OAuth{Resource: "api://app"} }},
		{
			members{"registration_endpoint": nil, "client_id_metadata_document_supported": true}, nil, "--client-metadata-url",
			func(string) config.OAuth { return config.OAuth{ClientMetadataURL: "https://app.example/client.json"} },
		},
	} {
		g := GuardSound(t)
		g.Metadata, g.Resource = c.metadata, c.resource
		b := Open(t, g.Person).Add(g.Server)
		Contains(t, wire.AsFailure(b.Pool.SignIns.Login(t.Context(), b.Ref("s")), "").Hint, "("+c.flag+")")
		Equal(t, authStatus(b).TakesClientURL, c.flag == "--client-metadata-url")

		g.Server.OAuth = c.follow(strings.TrimSuffix(g.Server.URL, "/mcp") + "/tenant")
		g.Server.OAuth.RedirectURI = mcptest.RedirectURI(t)
		Equal(t, g.SignedIn().Text("s", "echo", ""), "{}")
		Equal(t, g.Seen("authorize")[0].Get("code_challenge_method"), "S256")
	}
}

func TestNamingTheIssuerDoesNotExcusePKCEWithoutS256(t *testing.T) {
	g := GuardSound(t)
	g.Metadata = members{"code_challenge_methods_supported": []string{"plain"}}
	g.Server.OAuth.Issuer = strings.TrimSuffix(g.Server.URL, "/mcp") + "/tenant"
	b := Open(t, g.Person).Add(g.Server)
	Contains(t, fmt.Sprint(b.Pool.SignIns.Login(t.Context(), b.Ref("s"))), "does not offer PKCE")
	Equal(t, g.Opened.Load(), 0)
}

func TestATokenUnderAuthedUserIsUsedAndRenewed(t *testing.T) {
	g := bend(t, "token", func(*http.Request) (members, func(members)) {
		return nil, func(answer members) {
			user := maps.Clone(answer)
			user["token_type"], user["scope"] = "user", "chat:write,users:read"
			clear(answer)
			answer["ok"], answer["authed_user"] = true, user
		}
	})
	b := g.SignedIn()
	status := authStatus(b)
	Equal(t, strings.Join(status.Scopes, " "), "chat:write users:read")
	Equal(t, status.ExpiresAt != 0, true)
	revokeAccess(g)
	b.Text("s", "echo", "")
	Equal(t, b.SignInState("s"), oauth.SignedIn)
	b.Restart().NowhereStored(g.Issued...)
}

func TestOfflineAccessIsDroppedIfRefusedUnlessTheUserAskedForIt(t *testing.T) {
	for scopes, want := range map[string]string{"": "read offline_access;read;read", "offline_access": "offline_access;offline_access"} {
		g := GuardSound(t)
		g.Server.OAuth.Scopes, g.Metadata = scopes, members{"scopes_supported": []string{"offline_access"}}
		var asked []string
		g.Tamper = func(back *url.URL) bool {
			seen := g.Seen("authorize")
			scope := seen[len(seen)-1].Get("scope")
			g.With(func() { asked = append(asked, scope) })
			if strings.Contains(scope, "offline_access") {
				back.RawQuery += "&error=invalid_scope&error_description=" + url.QueryEscape("Invalid scopes: "+scope)
			}
			return true
		}
		b := Open(t, g.Person).Add(g.Server)
		for range 2 {
			Equal(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")) == nil, scopes == "")
			b = b.Restart(g.Person)
		}
		g.With(func() { Equal(t, strings.Join(asked, ";"), want) })
	}
}

func TestAChallengeNeedsNoCommas(t *testing.T) {
	g := GuardSound(t)
	g.Server.URL = Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/mcp" || r.Header.Get("Authorization") != "" {
			g.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="a", Bearer realm="b=\"c\" d=" resource_metadata="http://`+r.Host+`/described" scope="x y"`)
		w.WriteHeader(http.StatusUnauthorized)
	})).URL
	g.SignedIn()
	Equal(t, g.Seen("authorize")[0].Get("scope"), "x y")
}

func TestResourceMetadataIsSoughtWithTheQuery(t *testing.T) {
	g := GuardSound(t)
	g.Server.URL = Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.RequestURI() == "/.well-known/oauth-protected-resource/mcp?team=a":
			r.URL.Path = "/described"
		case r.URL.Path == "/mcp" && r.Header.Get("Authorization") == "":
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		g.ServeHTTP(w, r)
	})).URL + "?team=a"
	Equal(t, g.SignedIn().Text("s", "echo", ""), "{}")
}
