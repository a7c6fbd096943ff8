package config_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/config"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestPastedCommandsAreSplitAndNamed(t *testing.T) {
	cases := map[string]string{
		`npx -y @modelcontextprotocol/server-everything@latest`:           `everything [] "npx" ["-y" "@modelcontextprotocol/server-everything@latest"]`,
		"$ uvx mcp-server-git \\\r\n  --repository '/a b'":                `git [] "uvx" ["mcp-server-git" "--repository" "/a b"]`,
		`KEY="a b" node ~/shop/build/index.js $V "${W:-x y}" ''`:          `shop [{KEY a b}] "node" ["${HOME}/shop/build/index.js" "$V" "${W:-x y}" ""]`,
		`"C:\Program Files\nodejs\node.exe" C:\mcp\notes.js`:              `notes [] "C:\\Program Files\\nodejs\\node.exe" ["C:\\mcp\\notes.js"]`,
		"sh -c 'echo $OWN' $OURS --key <YOUR KEY> b":                      `b [] "sh" ["-c" "echo $OWN" "${OURS}" "--key" "<YOUR KEY>" "b"]`,
		"notes.exe ^\r\n --a `\n b":                                       `notes [] "notes.exe" ["--a" "b"]`,
		`npx @playwright/mcp *.txt {a,b}`:                                 `playwright [] "npx" ["@playwright/mcp" "*.txt" "{a,b}"]`,
		`docker run -i --rm -e TOKEN ghcr.example/team/wiki-mcp-server:1`: `wiki [] "docker" ["run" "-i" "--rm" "-e" "TOKEN" "ghcr.example/team/wiki-mcp-server:1"]`,
		"\uFEFFhttps://mcp.notes.example/mcp?a=1&b=2\n":                   `notes [] "" []`,
		`http://127.0.0.1:3001/mcp`:                                       `localhost-3001 [] "" []`,
	}
	for text, want := range cases {
		server, err := config.ParseTarget(text)
		if got := fmt.Sprintf("%s %v %q %q", server.SuggestName(), server.Env, server.Command, server.Args); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "A=1", "a | b", "cd x && node s.js", "a $(b)", "a > log", `a "unclosed`} {
		if _, err := config.ParseTarget(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestATargetReadsBackAsItsWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("ab C:.\\'\"$`{}*?~#=&|;é\n\t-")))).Draw(t, "args")
		server, err := config.ParseTarget(config.Server{Transport: config.Stdio, Command: "run", Args: args}.Target())
		if err != nil || !slices.Equal(server.Args, args) {
			t.Fatalf("got %q, %v", server.Args, err)
		}
	})
}

func TestCredentialNames(t *testing.T) {
	for _, name := range strings.Fields("API_KEY apiKey APIKEY X-Api-Key GITHUB_PERSONAL_ACCESS_TOKEN PGPASSWORD client_secret Authorization Cookie key SENTRY_DSN AWS_ACCESS_KEY_ID SECRET_VALUE MY_SECRET_THING TOKEN_PROD") {
		if !(config.Server{}).WantsSecret(name) {
			t.Errorf("%s is a credential", name)
		}
	}
	for _, name := range strings.Fields("MAX_TOKENS TOKEN_URL PATH AUTHOR monkey pageToken next_page_token sortKey KEY_FILE PASSWORD_FILE tokenizer TOKEN_LIMIT Mcp-Protocol-Version WWW-Authenticate") {
		if (config.Server{}).WantsSecret(name) {
			t.Errorf("%s is no credential", name)
		}
	}
}

func TestHideTakesOutSecretsWhereverTheyAre(t *testing.T) {
	server := config.Server{
		Transport: config.Stdio, Command: "run",
		Args: []string{
			"--api-key", "one", "--token=two", "-e", "DB_PASSWORD=three", "--header", "Authorization: Bearer four",
			"https://me:five@h/?key=six&page=2", "ghp_" + strings.Repeat("a", 20), "--secret", "${REF}", "--port", "8080",
		},
	}
	public, hidden := server.Hide()
	want := "--api-key [masked:api-key] --token=[masked:token] -e DB_PASSWORD=[masked:DB_PASSWORD] --header Authorization: [masked:Authorization] " +
		"https://me:[masked:password]@h/?key=[masked:key]&page=2 [masked:token-2] --secret ${REF} --port 8080"
	if got := strings.Join(public.Args, " "); got != want || len(hidden) != 7 {
		t.Fatalf("got %s and %v", got, hidden)
	}
	server.Plain = server.SecretNames()
	if _, hidden := server.Hide(); len(hidden) != 0 {
		t.Fatalf("marked plain, it still hides %v", hidden)
	}
}

func TestRestoreUndoesHide(t *testing.T) {
	piece := rapid.SampledFrom([]string{"--key", "token=", "?key=", "&sig=", "://u:", "@", "k", "key", "masked", "long-enough-value", "${A}", "Bearer ", "["})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		server := config.Server{
			URL: text.Draw(t, "url"), Args: rapid.SliceOfN(text, 0, 4).Draw(t, "args"),
			Env: []config.Pair{{Name: "key", Value: text.Draw(t, "secret")}, {Name: "other", Value: text.Draw(t, "other")}},
		}.Clone()
		public, hidden := server.Hide()
		if restored, err := public.Restore(hidden); err != nil || !reflect.DeepEqual(restored, server) {
			t.Fatalf("%+v became %+v, %v", public, restored, err)
		}
	})
}

func TestSecretsInAScriptAreFound(t *testing.T) {
	for script, want := range map[string]string{
		`cd x && A_KEY=one node s --token two --port 80 | tee log`:   "one two",
		`API_KEY='th ree' PASS=$PASS env -u X TOKEN="four" ./s`:      "th ree four",
		`API_KEY=six ./s --env=DB_PASSWORD=seven`:                    "six seven",
		`run -H "Authorization: Bearer ${T}"`:                        "",
		`{"apiKey":"eight","port":"80","db":{"password":"ni\"ne$"}}`: `eight ni"ne$`,
		`"{\"apiKey\":\"ten\"}"`:                                     "ten",
		`--env=DB_PASSWORD=eleven`:                                   "eleven",
		`run -H "Authorization: Bearer five" --secret "$OWN"`:        "five",
	} {
		server := config.Server{Transport: config.Stdio, Command: "sh", Args: []string{"-c", script}}
		public, _ := server.Hide()
		var values []string
		for _, secret := range server.Secrets() {
			if values = append(values, secret.Value); strings.Contains(public.Args[1], secret.Value) {
				t.Errorf("%s still shows %s", public.Args[1], secret.Value)
			}
		}
		if got := strings.Join(values, " "); got != want {
			t.Errorf("%s: got %s", script, got)
		}
	}
}

func denseScript(assignments int) config.Server {
	var script strings.Builder
	for i := range assignments {
		fmt.Fprintf(&script, "a%d=b=c=d --token secret%d ", i, i)
	}
	return config.Server{Command: "sh", Args: []string{"-c", script.String()}}
}

func TestEachOfManySecretsGetsAMask(t *testing.T) {
	server := denseScript(10_000)
	public, hidden := server.Hide()
	restored, err := public.Restore(hidden)
	if err != nil || len(hidden) != 10_000 || strings.Contains(public.Args[1], "secret") || restored.Args[1] != server.Args[1] {
		t.Fatalf("%d masks, %v", len(hidden), err)
	}
}

func BenchmarkHide(b *testing.B) {
	server := denseScript(30_000)
	b.SetBytes(int64(len(server.Args[1])))
	for b.Loop() {
		server.Hide()
	}
}
