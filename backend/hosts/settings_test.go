package hosts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
)

func onlySet(name string) (string, bool) {
	if name == "SET" {
		return "yes", true
	}
	return "", false
}

func TestASettingIsKeptOrNamed(t *testing.T) {
	const address = "https://b.example/mcp"
	for _, c := range []struct{ text, kept, notes string }{
		{"codex mcp add b --url URL --oauth-client-id X --oauth-client-secret S --oauth-resource R", "URL X S R", ""},
		{"codex mcp add -c key=hush b -- sh -c a", "sh -c a", "These options were left behind: -c."},
		{"claude mcp add b srv --timeout 5", "srv --timeout 5", ""},
		{"codex mcp add b --novel hush --url URL --other hush", "URL", "These options were left behind: --novel, --other."},
		{"claude mcp add -t http b URL -e A=hush -s user", "URL", "These options were left behind: -e."},
		{"claude mcp add -t http b URL -H 'A: 1' 'B: 2'", "URL [{A 1} {B 2}]", ""},
		{"claude mcp add -t http --client-id X --client-secret b URL", "URL X <CLIENT_SECRET>", ""},
		{"MCP_CLIENT_SECRET=s claude mcp add -t http --client-id X --client-secret b URL", "URL X s", ""},
		{"gemini mcp add --type http --timeout 5000 --trust b URL", "URL 5000", ""},
		{"gemini mcp add b 127.0.0.1:8080/mcp", "http://127.0.0.1:8080/mcp", ""},
		{"[mcp_servers.b]\nurl = 'URL'\noauth_resource = 'R'\nenabled_tools = ['a']\noauth = {client_id = 'X'}", "URL X R", ""},
		{"mcp_oauth_callback_port = 1\n[mcp_servers.b]\nurl = 'URL'", "URL", "These settings of its file were left behind: mcp_oauth_callback_port."},
		{`{"url":"URL","headersHelper":"hush","oauth":{"clientId":"X","authServerMetadataUrl":"hush"},"args":[],"description":"d"}`,
			"URL X", "These settings were left behind: headersHelper, oauth.authServerMetadataUrl."},
		{`{"url":"URL","requestOptions":{"caBundlePath":"ca.pem","verifySsl":false,"proxy":"hush"}}`,
			"URL ca.pem", "These settings were left behind: requestOptions.verifySsl, requestOptions.proxy."},
		{`{"transport":{"type":"http","url":"URL","novel":1},"oauth":false}`, "URL", "These settings were left behind: transport.novel, oauth."},
		{`{"command":"a","headers":{"A":"hush"},"sandboxEnabled":true}`, "a", "These settings were left behind: headers, sandboxEnabled."},
		{`{"name":"x/b","remotes":[{"type":"sse","url":"URL","headers":[{"name":"X-Key"}]}]}`, "URL", "It also takes the optional header X-Key."},
		{"127.0.0.1:8080/mcp", "http://127.0.0.1:8080/mcp", ""},
		{"[::1]:8080/mcp\n", "http://[::1]:8080/mcp", ""},
		{"gemini mcp add b uvx db --url URL", "uvx db --url URL", ""},
		{"claude mcp add b srv --url=URL --description d --oauth-resource R", "srv --url=URL --description d --oauth-resource R", ""},
		{"codex mcp add b uvx db --url URL -t a -s b -c c", "uvx db --url URL -t a -s b -c c", ""},
		{"gemini mcp add b uvx db -s user --timeout 5000 --client-id X", "uvx db --client-id X 5000", ""},
		{"codex mcp add b --url URL -- uvx db", "URL", "Its command or arguments were left behind: a URL takes none."},
		{"gemini mcp add b URL --timeout soon", "URL", "These options were left behind: --timeout."},
		{`{"command":"a","env":["A=1=2","hush",{"name":"B","value":3}]}`, "a [{A 1=2} {B 3}]", "These settings were left behind: env[1]."},
		{`{"command":"a","env":"A=1 B=2","args":"b c","env_vars":[1],"roots":true}`, "a", "These settings were left behind: env, args, roots, env_vars[0]."},
		{`{"url":"URL","headers":["X-Key: b","X=c"],"timeout":"30s"}`, "URL [{X-Key b}] 30000", "These settings were left behind: headers[1]."},
		{`{"url":"URL","headers":"X-Key: b","timeout":"45000"}`, "URL [{X-Key b}] 45000", ""},
		{`{"url":"URL","headers":"A: 1, B: 2","timeout":"soon","env":7,"oauth":{"scopes":{"a":1},"callbackPort":"any"}}`,
			"URL", "These settings were left behind: headers, timeout, env, oauth.scopes, oauth.callbackPort."},
		{`{"url":"URL","bearer_token_env_var":"T","http_headers":{"authorization":"hush"}}`,
			"URL [{Authorization Bearer ${T}}]", "Its Authorization header was left behind: bearer_token_env_var takes its place."},
		{"localhost.:3000/mcp", "http://localhost.:3000/mcp", ""},
		{"b.example.:8443/mcp", "https://b.example.:8443/mcp", ""},
		{"localhost:3000", "http://localhost:3000", ""},
		{"b.example:8443/mcp", "https://b.example:8443/mcp", ""},
		{`{"url":"localhost/mcp"}`, "http://localhost/mcp", ""},
		{"my.tools/mcp", "my.tools/mcp", ""},
	} {
		entry := read(t, strings.ReplaceAll(c.text, "URL", address), "")[0]
		s := entry.Server
		all := fmt.Sprintln(s.Target(), slices.Concat(s.Env, s.Headers), s.OAuth.ClientID, s.OAuth.ClientSecret, s.OAuth.Resource, s.TLS.CAFile, s.CallTimeoutMs, entry.Skipped)
		kept := strings.Join(strings.Fields(strings.NewReplacer(address, "URL", " [] ", " ", " 0 ", " ").Replace(all)), " ")
		if notes := strings.Join(entry.Notes, " "); kept != c.kept || notes != c.notes {
			t.Errorf("%s\n got %q, %q\nwant %q, %q", c.text, kept, notes, c.kept, c.notes)
		}
	}
}

func TestWhatIsOptionalAndHasNoValueIsLeftOut(t *testing.T) {
	const inputs = `"inputs":[{"id":"o","description":"Proxy (optional)"},{"id":"d","default":"eu"},{"id":"r","description":"Not optional"}]`
	for text, want := range map[string]string{
		"[mcp_servers.a]\ncommand = 'a'\nenv_vars = ['UNSET', 'SET', 'OWN']\nenv = {OWN = '1'}":                              "[{OWN 1} {SET yes}] [] <nil>",
		"[mcp_servers.a]\nurl = 'https://a.example'\nenv_http_headers = {A = 'UNSET', B = 'SET'}":                            "[] [{B yes}] <nil>",
		"[mcp_servers.a]\nurl = 'https://a.example'\nbearer_token_env_var = 'UNSET'":                                         "${UNSET} is not set",
		`{` + inputs + `,"servers":{"a":{"command":"a","env":{"O":"${input:o}","D":"${input:d}"}}}}`:                         "[{D eu}] [] <nil>",
		`{` + inputs + `,"url":"https://a.example","headers":{"Authorization":"Bearer ${input:o}"}}`:                         "[] [] <nil>",
		`{` + inputs + `,"servers":{"a":{"command":"a","env":{"R":"${input:r}"}}}}`:                                          "needs a value for r",
		`{"name":"x/a","remotes":[{"url":"https://a.example","headers":[{"name":"K","value":"{k}","variables":{"k":{}}}]}]}`: "[] [] <nil>",
		`{"url":"https://a.example","http_headers":{"a":"1","B":"2"},"env_http_headers":{"A":"SET","B":"UNSET"}}`:            "[] [{B 2} {A yes}] <nil>",
		`{"inputs":[{"id":"r","description":"Token (required; the team is optional)"}],"command":"${input:r}"}`:              "needs a value for r",
		`{"inputs":[{"id":"o","description":"Optional, only required for teams"}],"command":"a","env":{"O":"${input:o}"}}`:   "[] [] <nil>",
	} {
		server, _, err := read(t, text, "")[0].Server.Resolve(onlySet, nil)
		if got := fmt.Sprint(server.Env, server.Headers, err); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestABridgedHeaderHasNoSpaceInTheArguments(t *testing.T) {
	snippet, err := hosts.All[0].Export([]config.Server{{
		Name: "r", Transport: config.HTTP, URL: "https://r.example/mcp",
		Headers: []config.Pair{{Name: "X-Team", Value: "north wing"}, {Name: "X-Mode", Value: "fast"}, {Name: "X_Team", Value: "south wing"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	server, _, err := read(t, snippet.Text, "")[0].Server.Resolve(onlySet, nil)
	const want = "[-y mcp-remote https://r.example/mcp --header X-Team:${X_TEAM_HEADER} --header X-Mode:fast --header X_Team:${X_TEAM_HEADER_2}] " +
		"[{X_TEAM_HEADER north wing} {X_TEAM_HEADER_2 south wing}]"
	if got := fmt.Sprint(server.Args, server.Env); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnExportLeavesOutAnEmptyOptionalInput(t *testing.T) {
	const text = `{"inputs":[{"id":"t","default":""}],"url":"https://a.example","headers":{"Authorization":"Bearer ${input:t}","A":"1"}}`
	server := read(t, text, "")[0].Server
	server.Name = "a"
	snippet, err := hosts.All[1].Export([]config.Server{server})
	if got := fmt.Sprint(read(t, snippet.Text, "")[0].Server.Headers); err != nil || got != "[{A 1}]" {
		t.Errorf("got %s, %v", got, err)
	}
}
